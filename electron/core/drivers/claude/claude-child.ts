import { setImmediate as nextTurn } from 'node:timers/promises';
import { z } from 'zod';
import type { Spend } from '../../../../shared/ledger.ts';
import { parseJson } from '../../../../shared/parse-json.ts';
import { fail, ok, type Result } from '../../../../shared/problem.ts';
import type { Child, ChildHost, Prompt, ServerStatus } from '../../interfaces/driver.ts';
import type { Spawned } from '../../process/spawner.ts';
import { tellsOfManagedServers } from './arguments.ts';
import { answerChild, HOOKS } from './callbacks.ts';
import { ControlChannel } from './control-channel.ts';
import { readCostSummary } from './cost-summary.ts';
import { HookWatch } from './hook-watch.ts';
import { MAX_LINE_BYTES, splitLines } from './lines.ts';
import { callMcpTool } from './mcp-call.ts';
import { hideTools, readServerStatus, reconnectServer, setServers } from './mcp-control.ts';
import { OwnFolderWatch } from './own-folders.ts';
import { ownMemoryBytes } from './own-memory.ts';
import { accountKey, accountSchema, type ClaudeAt, payerOf } from './payer.ts';
import { Translator, typeOf } from './translator.ts';
import { modelUsageSchema, spendOf } from './wire-result.ts';

const MAX_STDERR_LINE_BYTES = 1024 * 1024;
const usageAnswerSchema = z.object({
  session: z.object({ model_usage: modelUsageSchema }),
  rate_limits_available: z.boolean().catch(false),
});
const costAnswerSchema = z.object({ text: z.string() });
const interruptAnswerSchema = z.object({ cancelled: z.array(z.string()).default([]) });

/** One `claude` process in stream-json mode. */
export class ClaudeChild implements Child {
  foundManagedServers = false;
  readonly process: Spawned;
  readonly finished: Promise<void>;
  readonly isOutdated: () => boolean;
  readonly #control: ControlChannel;
  readonly #claude: ClaudeAt;
  readonly #host: ChildHost;
  readonly #translator = new Translator();
  /** With a login, each `get_usage` also asks an endpoint for the plan's limits, and that takes few requests. */
  #usageAsksEndpoint = false;
  readonly #watches = { hooks: new HookWatch(), ownFolders: new OwnFolderWatch() };

  constructor(process: Spawned, host: ChildHost, claude: ClaudeAt, isOutdated = (): boolean => false) {
    this.isOutdated = isOutdated;
    this.#claude = claude;
    this.process = process;
    this.#host = host;
    this.#control = new ControlChannel(
      (message) => {
        this.#write(message);
      },
      (request, withdrawn) => answerChild(host, this.#watches, request, withdrawn),
    );
    const tooLong = (bytes: number): void => {
      host.onMessage({ type: 'line-skipped', bytes, limitBytes: MAX_LINE_BYTES });
    };
    const stdout = splitLines({
      line: (text) => {
        this.#read(text);
      },
      tooLong,
    });
    const onStderr = (text: string): void => {
      this.foundManagedServers ||= tellsOfManagedServers(text);
      host.onStderr(text);
    };
    const stderr = splitLines({ line: onStderr, tooLong }, MAX_STDERR_LINE_BYTES);
    process.stdout.on('data', stdout.write);
    process.stderr.on('data', stderr.write);
    // A last piece of stdout with no newline is a line that a kill cut off.
    this.finished = process.exited.then(() => {
      stderr.end();
      this.#control.close();
    });
  }

  async initialize(): ReturnType<Child['initialize']> {
    const answer = await this.#control.request(
      { subtype: 'initialize', hooks: HOOKS },
      z.object({ account: accountSchema }),
    );
    if (!answer.ok) return answer;
    const { account } = answer.value;
    return ok({
      findAccount: async () => ({
        key: accountKey(this.#claude.command.env, account),
        payer: await payerOf(account, this.#claude),
      }),
    });
  }

  send({ uuid, text, context }: Prompt): void {
    // The CLI looks for a `/command` or an `@file` only in the last block, so the context stays text.
    const content = context === null ? text : [context, text].map((block) => ({ type: 'text', text: block }));
    // Without `later`, it would be folded into a turn that a background task has started.
    this.#write({ type: 'user', message: { role: 'user', content }, uuid, priority: 'later' });
  }

  clear(uuid: string): void {
    this.send({ uuid, text: '/clear', context: null });
  }

  compact(uuid: string): void {
    this.send({ uuid, text: '/compact', context: null });
  }

  async interrupt(): Promise<void> {
    const answer = await this.#control.request({ subtype: 'interrupt', cancel_queued: true }, interruptAnswerSchema);
    for (const uuid of answer.ok ? answer.value.cancelled : []) {
      this.#host.onMessage({ type: 'turn-closed', uuid, cancelled: true });
    }
  }

  /** With a login, all readings but the first may fall a little short. */
  async readTotal(): Promise<Spend | null> {
    // The child takes its input in order, so the answer that a call is waiting for goes first.
    await nextTurn();
    if (this.#usageAsksEndpoint) {
      const summary = await this.#control.request({ subtype: 'get_session_cost' }, costAnswerSchema);
      const total = summary.ok ? readCostSummary(summary.value.text) : null;
      if (total !== null) return total;
    }
    // Detached, a prompt or an interrupt does not wait for that endpoint.
    const request = { subtype: 'get_usage', skip_behaviors: true, detached: true };
    const answer = await this.#control.request(request, usageAnswerSchema);
    if (!answer.ok) return null;
    this.#usageAsksEndpoint = answer.value.rate_limits_available;
    return spendOf(answer.value.session.model_usage);
  }

  async memoryBytes(): Promise<number> {
    return ownMemoryBytes(await this.process.processes(), this.process.pid);
  }

  setServers(servers: Record<string, object>): Promise<Result<Record<string, string>>> {
    return setServers(this.#control, servers);
  }

  standIn(servers: string[]): Promise<Result<unknown>> {
    return setServers(this.#control, Object.fromEntries(servers.map((name) => [name, { type: 'sdk', name }])));
  }

  readServers(): Promise<Result<ServerStatus[]>> {
    return readServerStatus(this.#control);
  }

  reconnect(server: string): Promise<Result<unknown>> {
    return reconnectServer(this.#control, server);
  }

  hideTools(tools: string[]): Promise<Result<unknown>> {
    if (this.isOutdated())
      return Promise.resolve(
        fail('outdated', 'It would also take in settings that loosen its sandbox.', 'Restart it.'),
      );
    return hideTools(this.#control, tools);
  }

  callTool(tool: string, input: Record<string, unknown>, timeoutMs: number): Promise<Result<string[]>> {
    return callMcpTool(this.#control, { tool, input, timeoutMs });
  }

  #read(text: string): void {
    const line = parseJson(text);
    this.#host.onStdout(text);
    if (typeOf(line)?.startsWith('control_') && this.#control.receive(line)) return;
    if (typeOf(line) === 'system') this.#watches.hooks.see(line);
    if (typeOf(line) === 'system' || typeOf(line) === 'user') this.#watches.ownFolders.see(line);
    for (const message of this.#translator.translate(line, text)) this.#host.onMessage(message);
  }

  #write(message: object): void {
    this.process.stdin.write(`${JSON.stringify(message)}\n`);
  }
}
