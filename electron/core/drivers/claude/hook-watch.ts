import { setTimeout } from 'node:timers/promises';
import { z } from 'zod';
import { SECOND_MS } from '../../../../shared/duration.ts';

/** A hook that runs in the background looks like any other, and must not hold up a call for long. */
const LONGEST_WAIT_MS = 5 * SECOND_MS;

const hookLineSchema = z.object({
  subtype: z.enum(['hook_started', 'hook_response']),
  hook_id: z.string(),
  hook_name: z.string(),
  hook_event: z.string(),
  output: z.string().default(''),
});

/** Follows the hooks of the user, the folder and their plugins, which run beside Tickwork's own check of a call. */
export class HookWatch {
  /** The output of each PreToolUse hook that is running. */
  readonly #outputs = new Map<string, PromiseWithResolvers<string>>();
  readonly #rivals = new Map<string, PromiseWithResolvers<void>>();

  see(line: unknown): void {
    const hook = hookLineSchema.safeParse(line).data;
    if (hook?.hook_event === 'PermissionRequest') this.#rival(hook.hook_name).resolve();
    if (hook?.hook_event !== 'PreToolUse') return;
    if (hook.subtype === 'hook_started') {
      this.#outputs.set(hook.hook_id, Promise.withResolvers());
    } else {
      this.#outputs.get(hook.hook_id)?.resolve(hook.output);
      this.#outputs.delete(hook.hook_id);
    }
  }

  /** What the hooks that are running now make of their call. They start just before Tickwork is asked about it. */
  async outcome(): Promise<{ mayAlter: boolean; asks: boolean }> {
    const running = [...this.#outputs];
    if (running.length === 0) return { mayAlter: false, asks: false };
    const outputs = await Promise.race([
      Promise.all(running.map(([, { promise }]) => promise)),
      setTimeout(LONGEST_WAIT_MS, null, { ref: false }),
    ]);
    for (const [id] of running) this.#outputs.delete(id);
    return {
      mayAlter: outputs?.some((output) => output.includes('updatedInput')) ?? true,
      asks: outputs?.some((output) => output.includes('"ask"')) ?? false,
    };
  }

  /** Resolves once a PermissionRequest hook is known for this tool. The CLI takes whichever answer comes first. */
  rivalFor(tool: string): Promise<void> {
    return this.#rival(`PermissionRequest:${tool}`).promise;
  }

  #rival(hookName: string): PromiseWithResolvers<void> {
    const rival = this.#rivals.get(hookName) ?? Promise.withResolvers();
    this.#rivals.set(hookName, rival);
    return rival;
  }
}
