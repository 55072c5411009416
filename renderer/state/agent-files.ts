import { attempt, desktop } from './api.ts';
import { shortPath } from './launch.ts';
import { openAgent } from './navigation.ts';
import { toast, toastProblem } from './toasts.ts';

export async function importAgent(): Promise<void> {
  const imported = await desktop('agent.import', {});
  if (!imported.ok) toastProblem(imported.problem);
  if (!imported.ok || imported.value === null) return;
  openAgent(imported.value.id);
  toast(`Imported ${imported.value.definition.name}. Look it over, then press Start.`);
}

export async function exportAgent(agentId: number): Promise<void> {
  const exported = await desktop('agent.export', { agentId });
  if (!exported.ok) toastProblem(exported.problem);
  if (!exported.ok || exported.value === null) return;
  const { path, leftOut } = exported.value;
  toast(`Exported to ${shortPath(path)}${leftOut.length > 0 ? `, without the secrets in ${leftOut.join(', ')}` : ''}`);
}

export async function duplicateAgent(agentId: number): Promise<void> {
  const copy = await attempt('agents.duplicate', { agentId });
  if (!copy.ok) return;
  openAgent(copy.value.id, 'settings');
  toast(`Made ${copy.value.definition.name}. It is stopped until you press Start.`);
}
