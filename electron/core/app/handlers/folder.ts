import { fail } from '../../../../shared/problem.ts';
import type { Handlers } from '../app.ts';
import { inspectFolder } from '../inspect-folder.ts';
import { agentHandlers } from './agents.ts';

export const folderHandlers: Handlers<'folder.inspect' | 'agents.fork'> = {
  'folder.inspect': (app, { folder }) => inspectFolder(app, folder),

  'agents.fork': async (app, { definition, sessionId }) => {
    const facts = await inspectFolder(app, definition.folder);
    if (!facts.ok) return facts;
    const transcript = facts.value.transcripts.find((each) => each.sessionId === sessionId);
    if (transcript === undefined) {
      const cause = `That conversation is not among the latest in ${definition.folder}.`;
      return fail('no-such-conversation', cause, 'Pick another, or start from a new one.');
    }
    const created = await agentHandlers['agents.create'](app, definition);
    if (created.ok) app.fleet.runners.get(created.value.id)?.dispatch({ type: 'fork', ...transcript });
    return created;
  },
};
