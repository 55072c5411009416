import { existsSync } from 'node:fs';
import { chmod, copyFile, mkdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { MAX_TRIAL_TICKS, type TrialChoice, type TrialGap, type TrialTick } from '../../../shared/api/trials.ts';
import type { Entry } from '../../../shared/ledger.ts';
import { fail, type Failure, messageOf, ok, type Result } from '../../../shared/problem.ts';
import type { TextPart } from '../../../shared/tick-text.ts';
import type { SentTick } from '../agent/tick/sent-tick.ts';
import type { Start } from '../changes/scratch-store.ts';
import type { StartingFiles } from '../changes/starting-files.ts';
import type { Journal } from '../journal/journal.ts';
import { type AgentStore, commitNow } from '../store/agent-store.ts';
import { countEvents } from '../store/events.ts';
import { findSentTick, listLastAnsweredTicks, listPinnedIds, readTickInputs, setPinned } from '../store/tick-inputs.ts';
import { readTickText } from '../store/tick-texts.ts';
import { estimateUsd } from './estimate.ts';

/** With all that is left of it. */
export interface PastTick extends TrialTick {
  sent: SentTick | null;
  briefing: TextPart[] | null;
  start: Start | null;
  transcript: string | null;
}

interface Needs {
  store: AgentStore;
  journal: Pick<Journal, 'announce'>;
  dataFolder: string;
  findTranscript: (sessionId: string) => Promise<string | null>;
  hasSnapshot: (tree: string) => Promise<boolean>;
}

/** The ticks that an agent's trials can run on, and which of them are pinned. */
export class PastTicks {
  readonly #needs: Needs;
  /** The transcripts of pinned ticks, since the agent's program deletes its own. */
  readonly #folder: string;

  constructor(needs: Needs) {
    this.#needs = needs;
    this.#folder = join(needs.dataFolder, 'pinned', String(needs.store.agentId));
  }

  pinnedIds(): number[] {
    return listPinnedIds(this.#needs.store.database, this.#needs.store.agentId);
  }

  async candidates(limit: number): Promise<TrialTick[]> {
    const found = await this.choose({ last: limit });
    return found.ok ? found.value.map(shownTick).sort((a, b) => b.entry.id - a.entry.id) : [];
  }

  async choose({ ticks, last }: Pick<TrialChoice, 'ticks' | 'last'>): Promise<Result<PastTick[]>> {
    const { database, writes, agentId } = this.#needs.store;
    writes.flush();
    const ids = ticks ?? [...this.pinnedIds(), ...listLastAnsweredTicks(database, agentId, last).map(({ id }) => id)];
    const chosen: PastTick[] = [];
    for (const id of new Set(ids)) {
      const entry = findSentTick(database, agentId, id);
      if (entry === undefined) return noSuchTick(id);
      chosen.push(await this.#read(entry));
    }
    return ok(chosen.sort((a, b) => Number(b.isPinned) - Number(a.isPinned) || a.entry.id - b.entry.id));
  }

  async pin(tickId: number, isPinned: boolean): Promise<Result<TrialTick>> {
    const { store, journal } = this.#needs;
    const entry = findSentTick(store.database, store.agentId, tickId);
    if (entry === undefined) return noSuchTick(tickId);
    if (isPinned && this.pinnedIds().filter((id) => id !== tickId).length >= MAX_TRIAL_TICKS)
      return fail('too-many-pins', `An agent can have ${String(MAX_TRIAL_TICKS)} pinned ticks.`, 'Unpin one first.');
    try {
      await (isPinned ? this.#keepTranscript(entry) : rm(this.#keptPath(entry), { force: true }));
    } catch (error) {
      return fail('pin', `Its transcript cannot be kept: ${messageOf(error)}.`, 'Free some disk space.');
    }
    const saved = commitNow(store, () => setPinned(store.database, tickId, isPinned));
    if (!saved.ok) return saved;
    journal.announce({ type: 'pins', agentId: store.agentId });
    return ok(shownTick(await this.#read(entry)));
  }

  /** When the agent is being deleted. */
  remove(): Promise<void> {
    return rm(this.#folder, { recursive: true, force: true });
  }

  async #read(entry: Entry): Promise<PastTick> {
    const { database, agentId } = this.#needs.store;
    const { isPinned, told, tree, files } = readTickInputs(database, entry.id);
    const sent = told as SentTick | null;
    const text = readTickText(database, agentId, entry.id);
    const hasFiles = tree !== null && files !== null && (await this.#needs.hasSnapshot(tree));
    const transcript = await this.#transcriptOf(entry);
    const gaps: TrialGap[] = [];
    if (!hasFiles) gaps.push('files');
    if (transcript === null && !sent?.isOpening) gaps.push('conversation');
    if (!text.ok) gaps.push('events');
    return {
      entry,
      isPinned,
      gaps,
      estimateUsd: estimateUsd(entry, countEvents(database, entry.id, 'tool-call')),
      sent,
      briefing: text.ok ? text.value.briefing : null,
      start: hasFiles ? { ...(JSON.parse(files) as StartingFiles), tree } : null,
      transcript,
    };
  }

  async #transcriptOf(entry: Entry): Promise<string | null> {
    if (existsSync(this.#keptPath(entry))) return this.#keptPath(entry);
    return entry.sessionId === null ? null : this.#needs.findTranscript(entry.sessionId);
  }

  async #keepTranscript(entry: Entry): Promise<void> {
    const [source, target] = [await this.#transcriptOf(entry), this.#keptPath(entry)];
    if (source === null || source === target) return;
    await mkdir(this.#folder, { recursive: true, mode: 0o700 });
    await copyFile(source, `${target}.new`);
    await chmod(`${target}.new`, 0o600);
    await rename(`${target}.new`, target);
  }

  #keptPath({ id }: Entry): string {
    return join(this.#folder, String(id));
  }
}

export function shownTick({ entry, isPinned, gaps, estimateUsd }: PastTick): TrialTick {
  return { entry, isPinned, gaps, estimateUsd };
}

function noSuchTick(id: number): Failure {
  return fail(
    'no-such-tick',
    `The agent has no ended tick with the id ${String(id)} that reached the model.`,
    'Take the `id` that `tickwork ticks --json` gives.',
  );
}
