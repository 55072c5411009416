import type { promptFileMethods } from '../../../../shared/api/prompt-file.ts';
import { ok } from '../../../../shared/problem.ts';
import { type Handlers, withAgent } from '../app.ts';

export const promptFileHandlers: Handlers<keyof typeof promptFileMethods> = {
  'promptFile.use': withAgent(({ parts }, { file }) => parts.promptFile.use(file)),
  'promptFile.check': withAgent(({ parts }) => ok(parts.promptFile.check())),
};
