import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { ToolCall } from '../../electron/demo/model-reply.ts';
import { bash, calling } from './scripts.ts';
import { until } from './until.ts';

export const DRAFT = 'The draft.';

export const write = (path: string, content: string): ToolCall => ({
  name: 'Write',
  input: { file_path: path, content },
});

/** For one agent of a supervisor. */
export function trialsOf({ box, app }, agentId: number) {
  const ended = (trialId: number) =>
    until(async () => {
      const trial = await app.call('trials.get', { agentId, trialId });
      return trial.endedAt !== null && trial;
    });
  const start = (request = {}) => app.call('trials.start', { agentId, prompt: DRAFT, last: 1, ...request });

  /** A trial in which the model makes these calls, and the draft's run on its first tick. A string is a command. */
  async function run(calls: (string | ToolCall)[], request = {}) {
    box.model.script = calling(calls.map((call) => (typeof call === 'string' ? bash(call) : call)));
    const trial = await ended((await start(request)).id);
    const [row] = trial.rows;
    const address = { agentId, trialId: trial.id, tickId: row.tick.id, column: 'draft' };
    const { events } = await app.call('trials.timeline', address);
    const { files } = await app.call('trials.changes', address);
    const texts = events.filter(({ type }) => type === 'tool-result').map(({ text }) => text);
    return { trial, row, cell: row.cells.at(-1), address, events, texts, paths: files.map(({ path }) => path) };
  }
  return { start, ended, run };
}

/** Every file and folder below it, with its bytes. */
export function contentsOf(folder: string) {
  return Object.fromEntries(
    readdirSync(folder, { recursive: true, withFileTypes: true }).map((entry) => {
      const path = join(entry.parentPath, entry.name);
      return [relative(folder, path), entry.isFile() ? readFileSync(path, 'base64') : null];
    }),
  );
}

/** The folder that the latest request was told it works in. */
export function workingFolderOf(request): string {
  return [...`${request.system}\n${request.text}`.matchAll(/working directory: (\S+)/gi)].at(-1)[1];
}
