import type { z } from 'zod';
import type { Result } from '../problem.ts';
import { agentFileMethods } from './agent-files.ts';
import { agentMethods } from './agents.ts';
import { alertMethods } from './alerts.ts';
import { appMethods } from './app.ts';
import { browseMethods } from './browse.ts';
import { changeMethods } from './changes.ts';
import { checkMethods } from './checks.ts';
import { folderListMethods } from './folder-list.ts';
import { folderMethods } from './folder.ts';
import { inboxMethods } from './inbox.ts';
import { memoryMethods } from './memory.ts';
import { mergeMethods } from './merge.ts';
import { overviewMethods } from './overview.ts';
import { promptFileMethods } from './prompt-file.ts';
import type { Push } from './push.ts';
import { reportMethods } from './report.ts';
import { sandboxMethods } from './sandbox.ts';
import { scopeMethods } from './scope.ts';
import { searchMethods } from './search.ts';
import { spendingMethods } from './spending.ts';
import { terminalMethods } from './terminal.ts';
import { tickTextMethods } from './tick-text.ts';
import { timelineMethods } from './timeline.ts';
import { trialMethods } from './trials.ts';
import { triggerMethods } from './triggers.ts';

/** The one API. The window reaches it over IPC, and the command line over a socket or in its own process. */
export const contract = {
  ...appMethods,
  ...alertMethods,
  ...agentMethods,
  ...terminalMethods,
  ...memoryMethods,
  ...mergeMethods,
  ...agentFileMethods,
  ...overviewMethods,
  ...checkMethods,
  ...folderMethods,
  ...folderListMethods,
  ...reportMethods,
  ...inboxMethods,
  ...spendingMethods,
  ...searchMethods,
  ...timelineMethods,
  ...browseMethods,
  ...promptFileMethods,
  ...tickTextMethods,
  ...triggerMethods,
  ...trialMethods,
  ...scopeMethods,
  ...changeMethods,
  ...sandboxMethods,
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
