import { MINUTE_MS } from '../../../shared/duration.ts';
import { formatCount, MEGABYTE } from '../../../shared/format.ts';
import { ownMemoryBytes } from '../claude/own-memory.ts';
import type { AgentContext } from './agent-context.ts';
import type { Parts } from './parts.ts';

/** Reading the process table costs more than a quick tick does. */
const CHECK_EVERY_MS = MINUTE_MS;

/** Replaces a child that has grown too large. */
export class MemoryWatch {
  readonly #context: AgentContext;
  readonly #parts: Parts;
  #checkedAt = -Infinity;

  constructor(context: AgentContext, parts: Parts) {
    this.#context = context;
    this.#parts = parts;
  }

  /** Only after a turn, so that a limit below a new child's size cannot cause a loop of restarts. */
  async afterTurn(): Promise<void> {
    const limitMb = this.#context.settings().recycleAtMb;
    const { child } = this.#parts.keeper;
    if (child === null || limitMb === null || performance.now() - this.#checkedAt < CHECK_EVERY_MS) return;
    this.#checkedAt = performance.now();
    const processes = await child.process.processes();
    const usedMb = Math.round(ownMemoryBytes(processes, child.process.pid) / MEGABYTE);
    if (usedMb >= limitMb && child === this.#parts.keeper.child) {
      this.#context.dispatch({ type: 'child-outdated', why: `the old one had grown to ${formatCount(usedMb)} MB` });
    }
  }
}
