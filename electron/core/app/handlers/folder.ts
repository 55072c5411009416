import type { FolderFacts } from '../../../../shared/api/folder.ts';
import { fail, type Result } from '../../../../shared/problem.ts';
import type { Fleet } from '../../fleet/fleet.ts';
import { inspectFolder, type TranscriptNeeds } from '../inspect-folder.ts';
import { listFolders } from '../list-folders.ts';
import type { Handlers } from './handler.ts';

export function folderHandlers(
  fleet: Fleet,
  needs: TranscriptNeeds,
): Handlers<'folder.inspect' | 'folder.list' | 'agents.fork'> {
  const inspect = (folder: string): Promise<Result<FolderFacts>> =>
    inspectFolder(
      folder,
      fleet.agents.map(({ id }) => id),
      needs,
    );
  return {
    'folder.inspect': ({ folder }) => inspect(folder),
    'folder.list': ({ folder }) => listFolders(folder),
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
