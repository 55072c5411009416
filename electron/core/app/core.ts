import type { ApiClient } from '../../../shared/api/contract.ts';
import type { Result } from '../../../shared/problem.ts';

export interface CoreOptions {
  dataFolder: string;
  /** What children inherit. The core never reads `process.env` itself. */
  env: NodeJS.ProcessEnv;
  reaperScript: string;
  /** True for the owner of the data folder. Otherwise the core reads and edits definitions, and refuses actions. */
  supervise: boolean;
  /** A person at a window is asked first about trust and who pays; `run` takes the command as the answer. */
  attended: boolean;
  /** For a start from a desktop launcher, whose PATH is bare. */
  askLoginShell: boolean;
}

/** One client's connection. */
export interface Session extends ApiClient {
  /**
   * `call`, for a transport: it checks the name and the parameters, and never rejects. A session that outlasts its
   * connections gives `lineEnded`, which withdraws what waits only `whileConnected`.
   */
  receive: (method: unknown, params: unknown, lineEnded?: AbortSignal) => Promise<Result<unknown>>;
  close: () => void;
}

export interface Core {
  connect: () => Session;
  /** Lets every stored agent carry on as it was left. Without this, an agent runs only once it is resumed. */
  continueAsLeft: () => void;
  /** Ends every process, and leaves each agent to carry on at the next launch. */
  close: () => Promise<void>;
}
