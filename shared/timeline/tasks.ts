import type { CallStep, Step } from './steps.ts';

export interface Task {
  subject: string;
  status: string;
}

/**
 * The task list as it stood after each call that changed it, by the call's id. Claude Code changes one task a call, and
 * names a new task's number only in its answer. A task from an earlier turn is known by its number until it is listed.
 */
export function taskListsOf(steps: Step[]): Map<string, Task[]> {
  const tasks = new Map<string, Task>();
  const lists = new Map<string, Task[]>();
  for (const step of steps) {
    if ('call' in step && applyCall(tasks, step)) lists.set(step.call.id, [...tasks.values()]);
  }
  return lists;
}

function applyCall(tasks: Map<string, Task>, { call: { tool, input }, result }: CallStep): boolean {
  if (!result || result.isError) return false;
  if (tool === 'TaskList') {
    const listed = [...result.text.matchAll(/^#(\S+) \[(\w+)\] (.*)$/gm)];
    for (const [, id = '', status = '', subject = ''] of listed) tasks.set(id, { subject, status });
    return listed.length > 0;
  }
  if (tool !== 'TaskCreate' && tool !== 'TaskUpdate') return false;
  // An update that found no task is not marked as an error, but it names no number.
  const id = /^(?:Updated task|Task) #(\S+)/.exec(result.text)?.[1];
  if (id === undefined) return false;
  const known = tasks.get(id) ?? { subject: `Task ${id}`, status: 'pending' };
  const subject = typeof input.subject === 'string' ? input.subject : known.subject;
  const status = typeof input.status === 'string' ? input.status : known.status;
  if (status === 'deleted') tasks.delete(id);
  else tasks.set(id, { subject, status });
  return true;
}
