import type { Notes } from '../../../../shared/api/triggers.ts';
import type { Result } from '../../../../shared/problem.ts';
import { readWakingValue, writeWakingValue } from '../../store/waking-values.ts';
import type { Services } from '../services.ts';
import { commitNow } from './commit-now.ts';

export function readNotes({ database }: Services, agentId: number): Notes {
  return readWakingValue(database, agentId, 'notes') ?? { text: '', savedAt: null };
}

export function saveNotes(services: Services, agentId: number, text: string): Result<Notes> {
  const saved = commitNow(services, () => {
    const notes = { text, savedAt: Date.now() };
    writeWakingValue(services.database, agentId, 'notes', notes);
    return notes;
  });
  if (saved.ok) services.publish({ type: 'waking', agentId });
  return saved;
}
