import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { FolderFacts, folderMethods } from '../../../../shared/api/folder.ts';
import { fail, ok, type Result } from '../../../../shared/problem.ts';
import { isInside } from '../../files/real-path.ts';
import type { Fleet } from '../../fleet/fleet.ts';
import { inspectFolder, type TranscriptNeeds } from '../inspect-folder.ts';
import { listFolders } from '../list-folders.ts';
import { agentFinder, type Handlers } from './handler.ts';

export function folderHandlers(
  fleet: Fleet,
  needs: TranscriptNeeds,
): Handlers<keyof typeof folderMethods | 'folder.list'> {
  const inspect = (folder: string): Promise<Result<FolderFacts>> =>
    inspectFolder(
      folder,
      fleet.agents.map(({ id }) => id),
      needs,
    );
  return {
    'folder.inspect': ({ folder }) => inspect(folder),
    'folder.list': ({ folder }) => listFolders(folder),
    'folder.locate': agentFinder(fleet)(({ workplace }, { path = '' }) => locate(workplace.lastCwd, path)),
    'agents.fork': async ({ definition, sessionId }) => {
      const facts = await inspect(definition.folder);
      if (!facts.ok) return facts;
      const transcript = facts.value.transcripts.find((each) => each.sessionId === sessionId);
      if (transcript === undefined) {
        const cause = `That conversation is not among the latest in ${definition.folder}.`;
        return fail('no-such-conversation', cause, 'Pick another, or start from a new one.');
      }
      const created = fleet.add(definition);
      if (created.ok) fleet.get(created.value.id)?.runner.dispatch({ type: 'fork', ...transcript });
      return created;
    },
  };
}

function locate(cwd: string, path: string): Result<string> {
  const full = resolve(cwd, path);
  if (!isInside(cwd, full)) return fail('bad-input', `${path} is outside the agent's folder.`, 'Name a file in it.');
  return existsSync(full) ? ok(full) : fail('no-such-file', `${full} is no longer there.`, 'It was moved or deleted.');
}
