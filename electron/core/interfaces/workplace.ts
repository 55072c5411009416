import type { Result } from '../../../shared/problem.ts';
import type { SandboxStop, Walls } from '../../../shared/sandbox/walls.ts';
import type { Pty, PtyCommand } from '../process/pty.ts';
import type { RunCommand, RunResult } from '../process/run.ts';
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
  /** Null for an agent without one, and on a machine without one. */
  sandbox: PlaceSandbox | null;
  /** For the driver, whose program confines the agent's commands itself. */
  spawn: (program: Program) => Spawned;
  spawnOnPty: (program: Program & Pick<PtyCommand, 'columns' | 'rows' | 'onOutput'>) => Promise<Result<Pty>>;
  /** Runs a line of the system's shell inside the agent's walls to its end, and leaves nothing of it behind. */
  runCommand: (line: string, options: CommandOptions) => Promise<CommandResult>;
}

export type CommandOptions = Pick<RunCommand, 'timeoutMs' | 'signal' | 'onOutput'>;

/** Where the agent's sandbox is missing or does not start, nothing runs and `error` says why. */
export interface CommandResult extends RunResult {
  /** What the sandbox kept it from doing. It may have succeeded all the same. */
  stops: SandboxStop[];
}

/** What a driver needs to confine the commands of its program. */
export interface PlaceSandbox {
  walls: Walls;
  /** A short path for the program's own files. Commands can read it and not write it. */
  temp: string;
  /** A line of shell, ending in `;`, that must come before each command. */
  preamble: string;
}

/** What the walls must know of a driver's program. */
export interface DriverSecrets {
  /** Its login and its conversations. */
  hidden: string[];
  /** What commands need from inside those. */
  readable: string[];
  /** The names in an agent's folder that decide what it runs. */
  steering: string[];
  /** Those that pay for the model. */
  variables: string[];
  /** Names there at which its sandbox may put a placeholder, besides the usual ones. */
  placeholders: string[];
  /** The empty folders that its sandbox leaves in an agent's, deepest first. */
  litter: string[];
}

export interface Program {
  file: string;
  args: string[];
  /** On top of the agent's own. */
  variables: Record<string, string>;
}
