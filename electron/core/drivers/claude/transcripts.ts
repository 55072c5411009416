import { readdir, stat } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { z } from 'zod';
import type { Transcript } from '../../../../shared/api/folder.ts';
import { oneLine } from '../../../../shared/format.ts';
import { parseJson } from '../../../../shared/parse-json.ts';
import { readEnds } from './transcript-files.ts';

interface TranscriptFile extends Omit<Transcript, 'title'> {
  path: string;
}

const MAX_LISTED = 20;
/** A loop that clears after each tick leaves thousands of files, and some hold no prompt. */
const MAX_OPENED = 100;
const TITLE_LENGTH = 100;
/** The CLI cuts a longer project name here, and adds a hash. */
const MAX_PROJECT_NAME = 200;

const lineSchema = z.object({
  type: z.string(),
  cwd: z.string().optional(),
  isMeta: z.boolean().optional(),
  isSidechain: z.boolean().optional(),
  customTitle: z.string().optional(),
  aiTitle: z.string().optional(),
  message: z.object({ content: z.union([z.string(), z.array(z.object({ text: z.string().optional() }))]) }).optional(),
});
type Line = z.output<typeof lineSchema>;

/** The conversations that Claude Code has had in a folder, the latest first. `realFolder` has its links resolved. */
export async function listTranscripts(
  realFolder: string,
  projects: string,
  isWanted: (sessionId: string) => boolean,
): Promise<Transcript[]> {
  const files = await findFiles(realFolder, projects, isWanted);
  const transcripts: Transcript[] = [];
  for (const { path, ...file } of files.sort((a, b) => b.changedAt - a.changedAt).slice(0, MAX_OPENED)) {
    const lines = (await readEnds(path)).flatMap(parseLine);
    // `a-b` and `a/b` have the same project name.
    const cwd = lines.find((line) => line.cwd !== undefined)?.cwd;
    const isHere = cwd !== undefined && relative(cwd.normalize(), realFolder.normalize()) === '';
    const title = isHere ? titleOf(lines) : undefined;
    if (title !== undefined) transcripts.push({ ...file, title: oneLine(title, TITLE_LENGTH) });
    if (transcripts.length === MAX_LISTED) break;
  }
  return transcripts;
}

/** What cannot be read is left out: these files are Claude Code's, and it deletes them as it likes. */
async function findFiles(
  realFolder: string,
  projects: string,
  isWanted: (sessionId: string) => boolean,
): Promise<TranscriptFile[]> {
  // On Windows the name has the case in which the folder was typed, as `c:` from an editor and `C:` from a terminal.
  const cut = (name: string): string => name.slice(0, MAX_PROJECT_NAME).toLowerCase();
  const project = cut(realFolder.normalize().replaceAll(/[^a-zA-Z\d]/g, '-'));
  const namesIn = (folder: string): Promise<string[]> => readdir(folder).catch(() => []);

  const files: TranscriptFile[] = [];
  for (const folder of (await namesIn(projects)).filter((name) => cut(name) === project)) {
    for (const name of await namesIn(join(projects, folder))) {
      const sessionId = /^([\da-f-]{36})\.jsonl$/.exec(name)?.[1];
      if (sessionId === undefined || !isWanted(sessionId)) continue;
      const path = join(projects, folder, name);
      const stats = await stat(path).catch(() => null);
      if (stats?.isFile()) files.push({ sessionId, path, changedAt: stats.mtimeMs });
    }
  }
  return files;
}

/** Nothing for a line that the read cut, or of a kind that says nothing of the title. */
function parseLine(text: string): Line | [] {
  return lineSchema.safeParse(parseJson(text)).data ?? [];
}

function titleOf(lines: Line[]): string | undefined {
  const firstPrompt = lines
    .filter(({ type, isMeta, isSidechain }) => type === 'user' && !isMeta && !isSidechain)
    .map(({ message }) => message?.content ?? [])
    .flatMap((content) => (typeof content === 'string' ? [content] : content.map(({ text }) => text ?? '')))
    // The CLI's own remarks and commands are in tags.
    .find((text) => /^\s*[^<\s]/.test(text));
  const latest = (key: 'customTitle' | 'aiTitle'): string | undefined => lines.findLast((line) => line[key])?.[key];
  return latest('customTitle') ?? latest('aiTitle') ?? firstPrompt;
}
