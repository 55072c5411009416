import { z } from 'zod';
import type { Spend } from '../../../shared/ledger.ts';
import { parseJson } from '../../../shared/parse-json.ts';
import { ok, type Result } from '../../../shared/problem.ts';
import type { Spawned } from '../process/spawner.ts';
import { answerChild, type Callbacks, HOOKS } from './callbacks.ts';
import { ControlChannel } from './control-channel.ts';
import { readCostSummary } from './cost-summary.ts';
import { HookWatch } from './hook-watch.ts';
import { splitLines } from './lines.ts';
import type { ChildMessage } from './messages.ts';
import { OwnFolderWatch } from './own-folders.ts';
import { accountSchema } from './payer.ts';
import { Translator, typeOf } from './translator.ts';
import { modelUsageSchema, spendOf } from './wire-result.ts';

export interface ChildHost extends Callbacks {
  onMessage: (message: ChildMessage) => void;
  onStderr: (text: string) => void;
  /** Each line as it came. */
  onStdout: (text: string) => void;
}

export interface Prompt {
  /** Must be new each time: the CLI drops a message whose uuid it has seen. */
  uuid: string;
  text: string;
  /** Outside text to go with it. */
  context: string | null;
}

const MAX_STDERR_LINE_BYTES = 1024 * 1024;
const usageAnswerSchema = z.object({
  session: z.object({ model_usage: modelUsageSchema }),
  rate_limits_available: z.boolean().catch(false),
});
const costAnswerSchema = z.object({ text: z.string() });
const interruptAnswerSchema = z.object({ cancelled: z.array(z.string()).default([]) });

/** One `claude` process in stream-json mode. */
export class ClaudeChild {
  readonly process: Spawned;
  readonly control: ControlChannel;
  /** Resolves once the process has exited and all its output has been handed on. */
  readonly finished: Promise<void>;
  readonly #host: ChildHost;
  readonly #translator = new Translator();
  /** With a login, each `get_usage` also asks an endpoint for the plan's limits, and that takes few requests. */
  #usageAsksEndpoint = false;
  readonly #watches = { hooks: new HookWatch(), ownFolders: new OwnFolderWatch() };

  constructor(process: Spawned, host: ChildHost) {
    this.process = process;
    this.#host = host;
    this.control = new ControlChannel(
      (message) => {
        this.#write(message);
      },
      (request, withdrawn) => answerChild(host, this.#watches, request, withdrawn),
    );
    const tooLong = (bytes: number): void => {
      host.onMessage({ type: 'line-skipped', bytes });
    };
    const stdout = splitLines({
      line: (text) => {
        this.#read(text);
      },
      tooLong,
    });
    const stderr = splitLines({ line: host.onStderr, tooLong }, MAX_STDERR_LINE_BYTES);
    process.stdout.on('data', stdout.write);
    process.stderr.on('data', stderr.write);
    // A last piece of stdout with no newline is a line that a kill cut off.
    this.finished = process.exited.then(() => {
      stderr.end();
      this.control.close();
    });
  }

  /** Until this has succeeded, no scope is enforced and no prompt may be sent. */
  async initialize(): Promise<Result<z.output<typeof accountSchema>>> {
    const answer = await this.control.request(
      { subtype: 'initialize', hooks: HOOKS },
      z.object({ account: accountSchema }),
    );
    return answer.ok ? ok(answer.value.account) : answer;
  }

  send({ uuid, text, context }: Prompt): void {
    // The CLI looks for a `/command` or an `@file` only in the last block, so the context stays text.
    const content = context === null ? text : [context, text].map((block) => ({ type: 'text', text: block }));
    // Without `later`, it would be folded into a turn that a background task has started.
    this.#write({ type: 'user', message: { role: 'user', content }, uuid, priority: 'later' });
  }

  /** Ends the running turn, and takes back a prompt that has not begun. */
  async interrupt(): Promise<void> {
    const answer = await this.control.request({ subtype: 'interrupt', cancel_queued: true }, interruptAnswerSchema);
    for (const uuid of answer.ok ? answer.value.cancelled : []) {
      this.#host.onMessage({ type: 'turn-closed', uuid, cancelled: true });
    }
  }

  /** The CLI's running total, up to its last whole reply. With a login, all but the first may fall a little short. */
  async readTotal(): Promise<Spend | null> {
    if (this.#usageAsksEndpoint) {
      const summary = await this.control.request({ subtype: 'get_session_cost' }, costAnswerSchema);
      const total = summary.ok ? readCostSummary(summary.value.text) : null;
      if (total !== null) return total;
    }
    // Detached, a prompt or an interrupt does not wait for that endpoint.
    const request = { subtype: 'get_usage', skip_behaviors: true, detached: true };
    const answer = await this.control.request(request, usageAnswerSchema);
    if (!answer.ok) return null;
    this.#usageAsksEndpoint = answer.value.rate_limits_available;
    return spendOf(answer.value.session.model_usage);
  }

  #read(text: string): void {
    const line = parseJson(text);
    this.#host.onStdout(text);
    if (typeOf(line)?.startsWith('control_') && this.control.receive(line)) return;
    if (typeOf(line) === 'system') this.#watches.hooks.see(line);
    if (typeOf(line) === 'system' || typeOf(line) === 'user') this.#watches.ownFolders.see(line);
    for (const message of this.#translator.translate(line, text)) this.#host.onMessage(message);
  }

  #write(message: object): void {
    this.process.stdin.write(`${JSON.stringify(message)}\n`);
  }
}
