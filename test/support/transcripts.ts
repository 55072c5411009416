import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Sandbox } from './create-sandbox.ts';

/** A conversation of the user's own, had with the real CLI in the sandbox's folder and outside Tickwork. */
export async function converse({ claude, env, folder, home }: Sandbox, prompt: string) {
  const sessionId = randomUUID();
  const args = ['--print', '--strict-mcp-config', '--session-id', sessionId];
  const running = promisify(execFile)(claude, args, { cwd: folder, env });
  running.child.stdin.end(prompt);
  await running;
  const projects = join(home, '.claude/projects');
  const file = readdirSync(projects, { recursive: true }).find((name) => name.endsWith(`${sessionId}.jsonl`));
  return { sessionId, path: join(projects, file) };
}
