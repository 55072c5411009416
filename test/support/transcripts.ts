import { randomUUID } from 'node:crypto';
import { globSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import type { Sandbox } from './create-sandbox.ts';

/** A conversation of the user's own, had with the real CLI in the sandbox's folder and outside Tickwork. */
export async function converse({ claude, env, folder, home }: Sandbox, prompt: string) {
  const sessionId = randomUUID();
  const args = ['--print', '--strict-mcp-config', '--session-id', sessionId];
  await execa(claude, args, { cwd: folder, env, extendEnv: false, input: prompt });
  const [path] = globSync(join(home, `.claude/projects/*/${sessionId}.jsonl`));
  return { sessionId, path };
}
