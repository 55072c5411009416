import { isDeepStrictEqual } from 'node:util';
import { mcpToolName } from '../../../../shared/mcp/tool-name.ts';
import type { ListedTool } from '../../../../shared/scope/overview.ts';
import type { ServerStatus } from '../../claude/mcp-control.ts';
import { countCall, moveCalls, readServerTools, writeServerTools, type KnownTool } from '../../store/tools.ts';
import type { AgentContext } from '../agent-context.ts';

/** The tools that each of an agent's servers was last seen to have, so that they can be ruled on while it is stopped. */
export class KnownTools {
  readonly #context: AgentContext;
  readonly #onChange: () => void;
  #loaded: Map<string, KnownTool[]> | undefined;

  constructor(context: AgentContext, onChange: () => void) {
    this.#context = context;
    this.#onChange = onChange;
  }

  of(server: string): KnownTool[] {
    return this.#byServer.get(server) ?? [];
  }

  /** By the child, which gives no descriptions. */
  reported(server: string, tools: ServerStatus['tools']): void {
    this.listed(
      server,
      tools.map(({ name, annotations }) => ({
        name: mcpToolName(server, name),
        label: name,
        description: null,
        hint: annotations?.readOnly ? 'read-only' : annotations?.destructive ? 'destructive' : null,
      })),
    );
  }

  listed(server: string, tools: ListedTool[]): void {
    const known = this.#byServer.get(server);
    const earlier = new Map(known?.map((tool) => [tool.name, tool]));
    const added = known ? tools.filter(({ name }) => !earlier.has(name)) : [];
    if (added.length > 0) {
      this.#context.note('info', `The server ${server} has new tools: ${added.map(({ label }) => label).join(', ')}`);
    }
    const merged = tools.map((tool) => ({
      ...tool,
      description: tool.description ?? earlier.get(tool.name)?.description ?? null,
      isNew: earlier.get(tool.name)?.isNew ?? known !== undefined,
    }));
    this.#keep(server, merged);
  }

  /** Without its counts, "Keep only what it used" would switch off all of a renamed server. */
  renamed(from: string, to: string): void {
    const { database, writes, agentId } = this.#context;
    const tools = this.#byServer.get(from);
    if (tools === undefined) return;
    for (const { name, label } of tools) writes.add(() => moveCalls(database, agentId, name, mcpToolName(to, label)));
    this.#keep(
      to,
      tools.map((tool) => ({ ...tool, name: mcpToolName(to, tool.label) })),
    );
    writes.flush();
  }

  acknowledge(names: string[]): void {
    for (const [server, tools] of this.#byServer) {
      this.#keep(
        server,
        tools.map((tool) => ({ ...tool, isNew: tool.isNew && !names.includes(tool.name) })),
      );
    }
  }

  count(tool: string): void {
    const { database, writes, agentId } = this.#context;
    const at = Date.now();
    writes.add(() => countCall(database, agentId, tool, at));
    this.#onChange();
  }

  #keep(server: string, tools: KnownTool[]): void {
    const { database, writes, agentId } = this.#context;
    if (isDeepStrictEqual(tools, this.#byServer.get(server))) return;
    this.#byServer.set(server, tools);
    writes.add(() => writeServerTools(database, agentId, server, tools));
    this.#onChange();
  }

  get #byServer(): Map<string, KnownTool[]> {
    return (this.#loaded ??= readServerTools(this.#context.database, this.#context.agentId));
  }
}
