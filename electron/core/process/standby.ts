import { availableParallelism } from 'node:os';
import { runTrusted, type TrustedCommand, type TrustedResult } from './run-trusted.ts';
import { StandbyShell } from './standby-shell.ts';

/** A snapshot runs two commands side by side. */
const KEPT_SHELLS = Math.min(Math.max(availableParallelism(), 2), 8);
/** Where no shell comes free for this long, they all have long work, and another is started. */
const STALL_MS = 100;
/** Input is spelled out in the shell's script. */
const MAX_INPUT_BYTES = 4096;

/**
 * On Linux, Node starts a program by copying this whole process, which stops it for 5 ms or more. A tick needs four to
 * seven runs of git, so twenty agents would hold up all output. A small shell copies itself in a tenth of the time.
 */
export class Standby {
  readonly #spawnerId: string;
  readonly #shells = new Set<StandbyShell>();
  readonly #waiting: ((shell: StandbyShell) => void)[] = [];
  #idle: StandbyShell[] = [];
  #stall: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(spawnerId: string) {
    this.#spawnerId = spawnerId;
  }

  /** As `runTrusted`. Each name in `env` must be one that a shell accepts. */
  async run(command: TrustedCommand): Promise<TrustedResult> {
    if (process.platform !== 'linux' || this.#isClosed || (command.input?.length ?? 0) > MAX_INPUT_BYTES) {
      return runTrusted(command, this.#spawnerId);
    }
    return new Promise((resolve) => {
      this.#waiting.push((shell) => resolve(shell.run(command).finally(() => this.#release(shell))));
      this.#serve();
    });
  }

  /** A command that is under way still ends by itself, and its shell with it. */
  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all(this.#idle.splice(0).map((shell) => shell.end()));
  }

  #serve(mostShells = KEPT_SHELLS): void {
    for (const shell of this.#shells) if (!shell.isAlive) this.#shells.delete(shell);
    this.#idle = this.#idle.filter(({ isAlive }) => isAlive);
    while (this.#waiting.length > 0 && (this.#idle.length > 0 || this.#shells.size < mostShells)) {
      const shell = this.#idle.pop() ?? new StandbyShell(this.#spawnerId);
      this.#shells.add(shell);
      this.#waiting.shift()?.(shell);
      clearTimeout(this.#stall);
      this.#stall = undefined;
    }
    if (this.#waiting.length > 0) this.#stall ??= setTimeout(() => this.#serve(this.#shells.size + 1), STALL_MS);
  }

  #release(shell: StandbyShell): void {
    this.#idle.push(shell);
    this.#serve();
    for (const spare of this.#idle.splice(this.#isClosed ? 0 : KEPT_SHELLS)) void spare.end();
  }
}
