import { dialog } from 'electron';
import writeFileAtomic from 'write-file-atomic';
import type { Agent } from '../../shared/agent/definition.ts';
import type { ApiClient } from '../../shared/api/contract.ts';
import type { DesktopAnswer } from '../../shared/bridge.ts';
import { ok, type Result } from '../../shared/problem.ts';
import { readAgentFile } from '../core/app/read-agent-file.ts';
import { askWhereToSave, unwritable } from './save-dialog.ts';

const FILTER = { name: 'Agent files', extensions: ['json', 'jsonc'] };

/** Null when the person cancels. */
export async function importAgent(api: ApiClient): Promise<Result<Agent | null>> {
  const [file] = (
    await dialog.showOpenDialog({ title: 'Import an agent', filters: [FILTER], properties: ['openFile'] })
  ).filePaths;
  if (file === undefined) return ok(null);
  const definition = readAgentFile(file);
  if (!definition.ok) return definition;
  const imported = await api.call('agents.import', definition.value);
  if (imported.ok || imported.problem.code !== 'bad-folder') return imported;

  // A file from another computer names a folder that is somewhere else on this one.
  const title = `${definition.value.folder} was not found. Choose the agent’s folder`;
  const [folder] = (await dialog.showOpenDialog({ title, message: title, properties: ['openDirectory'] })).filePaths;
  return folder === undefined ? imported : api.call('agents.import', { ...definition.value, folder });
}

export async function exportAgent(api: ApiClient, agentId: number): Promise<Result<DesktopAnswer<'agent.export'>>> {
  const exported = await api.call('agents.export', { agentId });
  if (!exported.ok) return exported;
  const { file, leftOut } = exported.value;
  const filePath = await askWhereToSave(`Export ${file.name}`, `${file.name}.agent.json`, FILTER);
  if (filePath === null) return ok(null);
  try {
    await writeFileAtomic(filePath, `${JSON.stringify(file, null, 2)}\n`);
    return ok({ path: filePath, leftOut });
  } catch (error) {
    return unwritable(filePath, error);
  }
}
