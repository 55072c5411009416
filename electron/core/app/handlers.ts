import type { MethodName } from '../../../shared/api/contract.ts';
import type { Handlers } from './app.ts';
import { actionHandlers } from './handlers/actions.ts';
import { agentFileHandlers } from './handlers/agent-files.ts';
import { agentHandlers } from './handlers/agents.ts';
import { appHandlers } from './handlers/app.ts';
import { approvalHandlers } from './handlers/approvals.ts';
import { browseHandlers } from './handlers/browse.ts';
import { folderHandlers } from './handlers/folder.ts';
import { overviewHandlers } from './handlers/overview.ts';
import { promptFileHandlers } from './handlers/prompt-file.ts';
import { scopeHandlers } from './handlers/scope.ts';
import { reportHandlers } from './handlers/report.ts';
import { resumeHandlers } from './handlers/resume-conversation.ts';
import { searchHandlers } from './handlers/search.ts';
import { spendingHandlers } from './handlers/spending.ts';
import { memoryHandlers } from './handlers/memory.ts';
import { terminalHandlers } from './handlers/terminal.ts';
import { timelineHandlers } from './handlers/timeline.ts';
import { triggerHandlers } from './handlers/triggers.ts';

/** `watch` is about one client, so its session answers it. */
export const HANDLERS: Handlers<Exclude<MethodName, 'watch'>> = {
  ...appHandlers,
  ...agentHandlers,
  ...actionHandlers,
  ...resumeHandlers,
  ...agentFileHandlers,
  ...memoryHandlers,
  ...terminalHandlers,
  ...approvalHandlers,
  ...overviewHandlers,
  ...scopeHandlers,
  ...folderHandlers,
  ...reportHandlers,
  ...spendingHandlers,
  ...searchHandlers,
  ...timelineHandlers,
  ...browseHandlers,
  ...promptFileHandlers,
  ...triggerHandlers,
};
