import type { AgentDefinition } from '../../../../shared/agent/definition.ts';
import type { EventOf } from '../../../../shared/events.ts';
import { mcpToolName } from '../../../../shared/mcp/tool-name.ts';
import { describeProblem, ok, type Result } from '../../../../shared/problem.ts';
import { builtInsToOffer } from '../../../../shared/scope/built-in-tools.ts';
import { shortToolName } from '../../../../shared/short-tool-name.ts';
import type { Hold } from '../../../../shared/status.ts';
import type { LaunchOptions } from '../../claude/arguments.ts';
import type { Callbacks } from '../../claude/callbacks.ts';
import type { ClaudeChild } from '../../claude/claude-child.ts';
import { readServerStatus, setServers } from '../../claude/mcp-control.ts';
import { type LoadedServers, loadServers, readMcpText } from '../../scope/load-servers.ts';
import type { AgentContext, Workplace } from '../agent-context.ts';
import type { Parts } from '../parts.ts';
import { CallVetter } from './call-vetter.ts';
import type { FleetTooling } from './fleet-tooling.ts';

export interface ToolingLaunch {
  options: Omit<LaunchOptions, 'resume' | 'model'>;
  variables: Record<string, string>;
}

/** One agent's servers and scope, as the rest of the supervisor sees them. */
export class Tooling {
  readonly vetter: CallVetter;
  readonly #context: AgentContext;
  readonly #approvals: FleetTooling;
  #loaded: LoadedServers = { servers: {}, unusable: {}, secrets: [] };
  #offered = '';

  constructor(context: AgentContext, parts: Parts, fleet: FleetTooling) {
    this.#context = context;
    this.#approvals = fleet;
    this.vetter = new CallVetter(context, parts, fleet);
  }

  /** Before each spawn. A failure holds the agent, and is tried again by itself; its problem may carry an `offer`. */
  prepare({ env }: Workplace): Result<ToolingLaunch> {
    const { folder, tools } = this.#context.agent().definition;
    const text = readMcpText(folder);
    const loaded = text.ok ? loadServers(text.value, { folder, env }) : text;
    if (!loaded.ok) return loaded;
    this.#loaded = loaded.value;
    this.#context.secrets.add(loaded.value.secrets);
    const builtIns = builtInsToOffer(tools);
    this.#offered = builtIns.join();
    return ok({ options: { builtIns }, variables: {} });
  }

  /** After `initialize`. The child is ready when this resolves. */
  async attach(child: ClaudeChild): Promise<Result<null>> {
    const { note } = this.#context;
    const errors = await setServers(child.control, this.#loaded.servers, ['tickwork']);
    if (!errors.ok) return errors;
    const statuses = await readServerStatus(child.control);
    if (!statuses.ok) return statuses;
    for (const [name, error] of Object.entries(errors.value))
      note('warning', `The server ${name} did not start: ${error}`);
    for (const problem of Object.values(this.#loaded.unusable)) note('warning', describeProblem(problem));
    this.vetter.readOnlyMcpTools = new Set(
      statuses.value.flatMap(({ name, tools }) =>
        tools.filter(({ annotations }) => annotations?.readOnly).map((tool) => mcpToolName(name, tool.name)),
      ),
    );
    return ok(null);
  }

  /** The child has exited. */
  detach(): void {
    this.vetter.readOnlyMcpTools = new Set();
  }

  callbacks(): Omit<Callbacks, 'serveMcp'> {
    return {
      vetCall: (call, withdrawn) => this.vetter.vet(call, withdrawn),
      confirmCall: (call, withdrawn) => this.vetter.confirm(call, withdrawn),
    };
  }

  /** Just before each gate, tick and message, with or without a child. Gives the reason when a new child is needed first. */
  beforeTick(): string | null {
    return builtInsToOffer(this.#context.agent().definition.tools).join() === this.#offered
      ? null
      : 'its built-in tools changed';
  }

  whyOff(call: Pick<EventOf<'tool-call'>, 'tool' | 'input'>): string | null {
    const { verdict, why } = this.vetter.decide({ ...call, cwd: null });
    return verdict === 'off' ? why : null;
  }

  /** What it waits for a person to answer, in words. */
  asking(): string | null {
    const approval = this.#approvals.list().find(({ agentId }) => agentId === this.#context.agentId);
    return approval ? `Asks to run ${shortToolName(approval.tool)}` : null;
  }

  /** Read at every step, so it must be cheap. */
  holds(): Hold[] {
    return [];
  }

  /** Whether one of `holds` can only end while there is a child. */
  needsChild(): boolean {
    return false;
  }

  /** Resume or Restart. */
  recheck(): void {}

  redefined(_before: AgentDefinition): void {}

  /** It was started, paused or stopped. */
  wantChanged(): void {}

  async close(): Promise<void> {}
}
