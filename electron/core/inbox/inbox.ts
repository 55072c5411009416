import type { Listed } from '../../../shared/api/report.ts';
import { nameTests } from '../../../shared/checks.ts';
import { oneLine } from '../../../shared/format.ts';
import type { Entry } from '../../../shared/ledger.ts';
import type { News, NewsKind, Unread } from '../../../shared/news.ts';
import type { Result } from '../../../shared/problem.ts';
import type { TickStage } from '../interfaces/tick-stage.ts';
import type { Journal } from '../journal/journal.ts';
import { type AgentStore, commitNow } from '../store/agent-store.ts';
import { foldUnread, insertNews, listUnread, markRead } from '../store/news.ts';
import { listed } from '../store/report/span.ts';

const LINE_LENGTH = 200;
const MAX_LISTED = 100;

export interface InboxNeeds {
  store: AgentStore;
  journal: Pick<Journal, 'shown'>;
  onChange: () => void;
}

/** What one agent has left for the user to read. It is kept until the user says that it is read. */
export class Inbox implements TickStage {
  readonly #needs: InboxNeeds;
  #unread: Unread[] | null = null;

  constructor(needs: InboxNeeds) {
    this.#needs = needs;
  }

  /** Read for every status, so it is looked up only after a change. */
  get unread(): Unread[] {
    const { database, agentId } = this.#needs.store;
    this.#unread ??= foldUnread(database, agentId).map((news) => ({ ...news, text: oneLine(news.text, LINE_LENGTH) }));
    return this.#unread;
  }

  /** Without a turn, it goes with the agent's latest entry. */
  add(kind: NewsKind, text: string, turn?: Entry): void {
    const { store, journal } = this.#needs;
    const news = { agentId: store.agentId, entryId: turn?.id ?? null, kind, at: Date.now(), text: journal.shown(text) };
    store.writes.add(
      () => insertNews(store.database, news),
      () => this.#changed(),
    );
  }

  ended(turn: Entry): void {
    const { check, outcome, reason } = turn;
    if (check === null) return;
    if (check.before === 'passed' && check.result === 'failed') {
      this.add('check-broke', reason ?? 'Broke the check', turn);
    } else if (check.result === 'not-run' && outcome !== 'interrupted') {
      this.add('check-not-run', 'Changed files, and the check gave no answer', turn);
    } else if (check.changedTests) {
      this.add('tests-changed', `Passed the check, but changed ${nameTests(check.changedTests)}`, turn);
    }
  }

  list(kind: NewsKind): Listed<News> {
    const { database, agentId } = this.#needs.store;
    return listed(listUnread(database, agentId, kind, MAX_LISTED + 1), MAX_LISTED);
  }

  markRead(kind: NewsKind, throughId: number): Result<null> {
    const { store } = this.#needs;
    const marked = commitNow(store, () => {
      markRead(store.database, store.agentId, kind, throughId);
      return null;
    });
    if (marked.ok) this.#changed();
    return marked;
  }

  #changed(): void {
    this.#unread = null;
    this.#needs.onChange();
  }
}
