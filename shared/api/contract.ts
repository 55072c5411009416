import type { z } from 'zod';
import type { Result } from '../problem.ts';
import { agentMethods } from './agents.ts';
import { appMethods } from './app.ts';
import { overviewMethods } from './overview.ts';
import type { Push } from './push.ts';
import { scopeMethods } from './scope.ts';
import { timelineMethods } from './timeline.ts';
import { triggerMethods } from './triggers.ts';

/** The one API. The window reaches it over IPC, and the command line over a socket or in its own process. */
export const contract = {
  ...appMethods,
  ...agentMethods,
  ...overviewMethods,
  ...timelineMethods,
  ...triggerMethods,
  ...scopeMethods,
};

type Contract = typeof contract;
export type MethodName = keyof Contract;
export type Params<Name extends MethodName> = z.input<Contract[Name]['params']>;
export type CheckedParams<Name extends MethodName> = z.output<Contract[Name]['params']>;
export type Answer<Name extends MethodName> = Exclude<Contract[Name]['answer'], undefined>;

export interface ApiClient {
  call: <Name extends MethodName>(method: Name, params: Params<Name>) => Promise<Result<Answer<Name>>>;
  /** Pushes come in batches. Returns the function that unsubscribes. */
  onPushes: (listener: (pushes: Push[]) => void) => () => void;
}
