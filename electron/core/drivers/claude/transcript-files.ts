import { open, readdir, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { fail, ok, type Result } from '../../../../shared/problem.ts';
import { homeOf } from '../../process/install-places.ts';

/** Of each end of a file that may have hundreds of megabytes: the prompt is near its start, the rest near its end. */
const END_BYTES = 256 * 1024;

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

/** Marks it as in use, so that the clean-up of the next `claude` to start spares it. */
export async function keepTranscript(projects: string, sessionId: string): Promise<Result<null>> {
  const transcript = await findTranscript(projects, sessionId);
  if (transcript === null) {
    return fail(
      'conversation-gone',
      `Claude Code no longer has this conversation in ${projects}. By default it deletes one after 30 days without use.`,
      'The agent stays in its current conversation. What it did in the old one is still in its timeline.',
    );
  }
  const now = new Date();
  await utimes(transcript.path, now, now);
  return ok(null);
}

/** The lines at both ends, some of them cut. None where it cannot be read: Claude Code deletes these as it likes. */
export async function readEnds(path: string): Promise<string[]> {
  const file = await open(path).catch(() => null);
  if (file === null) return [];
  try {
    const { size } = await file.stat();
    const read = async (position: number, length: number): Promise<string> =>
      (await file.read({ buffer: Buffer.alloc(length), position })).buffer.toString();
    const ends =
      size > 2 * END_BYTES
        ? [await read(0, END_BYTES), await read(size - END_BYTES, END_BYTES)]
        : [await read(0, size)];
    return ends.flatMap((text) => text.split('\n'));
  } finally {
    await file.close();
  }
}
