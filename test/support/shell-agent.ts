import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Script } from '../../electron/demo/scripted-model.ts';
import { bash, calling } from './scripts.ts';

/** A model that runs its prompt in the shell. */
export const runningItsPrompt: Script = (request) => calling([bash(request.prompt)])(request);

/** Has the agent run this command in a tick, and gives that tick. */
export async function tickWith(agent, command: string) {
  await agent.update({ prompt: command });
  return agent.tick();
}

export const textOf = (folder: string, path: string) => readFileSync(join(folder, path), 'utf8');
