import type { TimelineExport } from '../../shared/api/browse.ts';
import { readExport } from '../../shared/timeline/export-text.ts';
import { call, desktop } from './api.ts';
import { useFleet } from './fleet.ts';
import { shortPath } from './launch.ts';
import { toast, toastProblem } from './toasts.ts';

export async function copyEntry(agentId: number, entryId: number): Promise<void> {
  const parts: string[] = [];
  const read = await readExport(call, { agentId, span: { entryId }, format: 'markdown' }, (text) => parts.push(text));
  if (!read.ok) {
    toastProblem(read.problem);
    return;
  }
  await navigator.clipboard.writeText(parts.join(''));
  toast('Copied as Markdown');
}

/** Asks for a file, whose suggested name is the agent's and `what`. True once it is written. */
export async function saveTimeline(request: TimelineExport, what: string): Promise<boolean> {
  const fileName = `${useFleet.getState().agents.get(request.agentId)?.name ?? ''} ${what}`;
  const saved = await desktop('timeline.save', { ...request, fileName });
  if (!saved.ok) toastProblem(saved.problem);
  else if (saved.value !== null) toast(`Exported to ${shortPath(saved.value)}`);
  return saved.ok && saved.value !== null;
}
