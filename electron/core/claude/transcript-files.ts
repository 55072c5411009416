import { readdir, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { homeOf } from '../process/install-places.ts';

/** Where a `claude` with this environment keeps its transcripts. */
export function projectsFolder(env: Record<string, string>): string {
  return join(env.CLAUDE_CONFIG_DIR || join(homeOf(env), '.claude'), 'projects');
}

/** In any project, since a conversation can be resumed from another folder than its own. */
export async function findTranscript(
  projects: string,
  sessionId: string,
): Promise<{ path: string; changedAt: number } | null> {
  for (const project of await readdir(projects).catch(() => [])) {
    const path = join(projects, project, `${sessionId}.jsonl`);
    const stats = await stat(path).catch(() => null);
    if (stats?.isFile()) return { path, changedAt: stats.mtimeMs };
  }
  return null;
}

/** Marks it as in use, so that the clean-up of the next `claude` to start spares it. False when it is gone. */
export async function renewTranscript(projects: string, sessionId: string): Promise<boolean> {
  const transcript = await findTranscript(projects, sessionId);
  if (transcript === null) return false;
  const now = new Date();
  await utimes(transcript.path, now, now);
  return true;
}
