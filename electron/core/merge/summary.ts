import { listSubjects } from './plan.ts';
import type { Sides } from './sides.ts';
import type { Work } from './work.ts';

/** Words for all of the agent's work at once, as a squashed commit or a pull request needs them. */
export async function summarize(sides: Sides, work: Work, agentName: string): Promise<{ title: string; body: string }> {
  const subjects = await listSubjects(sides);
  const isCommitted = work.trial === sides.agent.tip;
  const [only] = subjects;
  if (only !== undefined && subjects.length === 1 && isCommitted) return { title: only, body: `By ${agentName}.` };
  const lines = [...subjects, ...(isCommitted ? [] : ['Changes that it had not committed'])];
  return { title: `Bring in the work of ${agentName}`, body: lines.map((line) => `- ${line}`).join('\n') };
}
