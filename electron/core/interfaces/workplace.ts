import type { Result } from '../../../shared/problem.ts';
import type { Pty, PtyCommand } from '../process/pty.ts';
import type { RunResult } from '../process/run.ts';
import type { Spawned } from '../process/spawned.ts';

/** Where an agent works: its folder, or a worktree of it. */
export interface Workplace {
  /** As last entered, and until then the agent's folder. */
  readonly cwd: string;
  /** What it is busy with before it can be entered, in words. */
  readonly preparing: string | null;
  /** The agent's variables, with its env file read anew. */
  environment: () => Promise<Result<Record<string, string>>>;
  /** Makes and sets up what is missing. Quick when all is in place. */
  enter: (signal: AbortSignal) => Promise<Result<Place>>;
}

/** A workplace that is ready, and the only way to start the agent's child or a command for it. */
export interface Place {
  cwd: string;
  env: Record<string, string>;
  /** For the driver, whose program confines the agent's commands itself. */
  spawn: (program: Program) => Spawned;
  spawnOnPty: (program: Program & Pick<PtyCommand, 'columns' | 'rows' | 'onOutput'>) => Promise<Result<Pty>>;
  /** Runs a line of the system's shell to its end, and leaves nothing of it behind. */
  runCommand: (line: string, limits: { timeoutMs: number; signal?: AbortSignal }) => Promise<RunResult>;
}

export interface Program {
  file: string;
  args: string[];
  /** On top of the agent's own. */
  variables: Record<string, string>;
}
