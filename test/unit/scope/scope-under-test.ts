import { resolve } from 'node:path';
import { decideCall } from '../../../electron/core/permissions/decide-call.ts';
import { toolRulesSchema } from '../../../shared/scope/tool-rules.ts';

export function scope(
  rules,
  {
    folder = resolve('/nowhere'),
    cwd = folder,
    envFile = '.env',
    promptFile = null,
    readOnly = [],
    ownFolders = { output: [], autoMemory: [] },
  } = {},
) {
  const context = {
    rules: toolRulesSchema.parse(rules),
    folder,
    cwd,
    envFile,
    promptFile,
    ownFolders,
    readOnlyMcpTools: new Set(readOnly),
  };
  const decide = (tool, input = {}) => decideCall({ tool, input }, context);
  return {
    decide,
    verdict: (tool, input) => decide(tool, input).verdict,
    bash: (command) => decide('Bash', { command }).verdict,
    file: (tool, path) => decide(tool, { file_path: path }).verdict,
  };
}
