import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { AgentDefinition } from '../../../shared/agent/definition.ts';
import { problemOf } from '../../../shared/mcp/diagnostic.ts';
import { withDisabledServers } from '../../../shared/mcp/disable-servers.ts';
import { secretSpans } from '../../../shared/mcp/masking.ts';
import { MCP_FILE, parseMcpFile } from '../../../shared/mcp/parse-file.ts';
import { describeProblem, fail, ok, type Problem, type Result } from '../../../shared/problem.ts';
import type { TrustReview } from '../../../shared/scope/trust-review.ts';
import type { Hold } from '../../../shared/status.ts';
import { mcpFileProblem } from '../files/mcp-file.ts';
import type { FolderConfiguration } from '../interfaces/folder-configuration.ts';
import type { Journal } from '../journal/journal.ts';
import type { AgentStore } from '../store/agent-store.ts';
import { readTrust, writeTrust } from '../store/trust.ts';
import {
  acceptAll,
  acceptFolder,
  acceptSave,
  assess,
  type Assessment,
  type TrustRecord,
  trustRecordSchema,
} from './assess.ts';
import { reviewOf, summarise } from './review.ts';
import { ruleChanges } from './rule-changes.ts';
import { RuleMover } from './rule-mover.ts';

export interface TrustNeeds {
  store: AgentStore;
  journal: Pick<Journal, 'note' | 'log' | 'addSecrets' | 'shown'>;
  configuration: FolderConfiguration;
  /** A person at a window can be asked before the first start. */
  attended: boolean;
  definition: () => AgentDefinition;
  redefine: (changes: Partial<AgentDefinition>) => Result<unknown>;
  isOn: () => boolean;
  hasChild: () => boolean;
  onChange: () => void;
}

/** Knows which of the things that would run in an agent's folder a person has approved. */
export class Trust {
  readonly rules = new RuleMover(
    () => this.#needs.definition(),
    (named) => this.#needs.redefine(named),
  );
  readonly #needs: TrustNeeds;
  #last: { folder: string; assessment: Assessment } | null = null;
  #watch: { places: string; close: () => Promise<void> } | null = null;
  #told: string | null = null;

  constructor(needs: TrustNeeds) {
    this.#needs = needs;
  }

  /** As of the last look. */
  get current(): Assessment {
    return this.#last?.folder === this.#folder ? this.#last.assessment : this.look();
  }

  /** Reads the folder now. `record` replaces the one that is kept. */
  look(record?: TrustRecord): Assessment {
    const { journal, configuration } = this.#needs;
    const { database, writes, agentId } = this.#needs.store;
    const folder = this.#folder;
    const before = this.#last?.folder === folder ? this.#last.assessment : null;
    const kept = before?.record ?? trustRecordSchema.parse(readTrust(database, agentId, folder));
    const onDisk = configuration.read(folder, this.#workplace(record ?? kept));
    if (before && record === undefined && isDeepStrictEqual(onDisk, before.onDisk)) return before;

    const assessment = assess(record ?? kept, onDisk, configuration.itemsIn);
    // Before the rules move, since to redefine an agent asks for the current assessment.
    this.#last = { folder, assessment };
    this.#moveRules(kept, assessment.record);
    if (!isDeepStrictEqual(assessment.record, kept))
      writes.add(() => writeTrust(database, agentId, folder, assessment.record));
    // The agent can read these files, whether or not they are in use.
    for (const [file, text] of Object.entries(onDisk)) {
      if (file.endsWith('.json'))
        journal.addSecrets(secretSpans(text).map(({ offset, length }) => text.slice(offset, offset + length)));
    }
    this.#tell();
    this.#needs.onChange();
    return assessment;
  }

  /** Where nobody is at a window, or there is nothing to ask about, the first start is the yes. */
  beforeSpawn(cwd: string): Result<null> {
    this.look({ ...this.current.record, workplace: cwd });
    this.watch(true);
    if (!this.#needs.attended) this.trustAtFirst();
    else if (this.current.unapproved.length === 0) this.trustAtFirst(acceptAll);
    const text = this.mcpText();
    const problem = this.current.record.established ? (text.ok ? null : text.problem) : this.#mistake();
    const hold: Hold | null = problem && { ...problem, until: null, offer: 'open-tools' };
    return hold ? { ok: false, problem: hold } : ok(null);
  }

  /** Put off while `.mcp.json` keeps the agent from starting, so that mending it is no change to review. */
  trustAtFirst(accept = acceptFolder): void {
    if (!this.look().record.established && this.#mistake() === null) this.look(accept(this.current));
  }

  review(): TrustReview | null {
    const assessment = this.look();
    const review = reviewOf(assessment, this.#folder, (text) => this.#needs.journal.shown(text));
    return review && { ...review, ruleChanges: ruleChanges(assessment, this.#needs.definition().tools) };
  }

  accept(token: string): Result<null> {
    const review = this.review();
    if (review === null) return ok(null);
    if (review.token !== token) {
      return fail(
        'trust-stale',
        'The folder has changed again since that review, so nothing was accepted.',
        'Review it again.',
      );
    }
    this.look(acceptAll(this.current));
    this.#needs.journal.note('info', `Accepted: ${review.summary}`);
    return ok(null);
  }

  /** Approves what a person has written over `base`. `write` gives the text that it wrote. */
  saveMcp(base: string | null, write: () => Result<string>): Result<string> {
    const { record } = this.look();
    const saved = write();
    if (saved.ok) this.look(acceptSave(record, base, saved.value));
    return saved;
  }

  /** The version to run with. A broken file with no approved version before it is a problem, never an empty one. */
  mcpText(): Result<string | null> {
    const text = this.current.record.inUse[MCP_FILE];
    if (text !== undefined) return ok(this.#withDisabled(text));
    const problem = mcpFileProblem(this.#folder);
    return problem ? { ok: false, problem } : ok(null);
  }

  /** What waits for a yes, as a hold. */
  hold(): Hold | null {
    const cause = summarise(this.current);
    const remedy = `Review it in the Tools tab, or with \`tickwork trust ${JSON.stringify(this.#needs.definition().name)}\`.`;
    return cause === null ? null : { code: 'unapproved', cause, remedy, until: null, offer: 'review-trust' };
  }

  /** What needs the user although the agent carries on. It reads no file, so every status may ask. */
  waitingReview(): Hold | null {
    const isKnown = this.#last?.folder === this.#folder && this.#last.assessment.record.established;
    return isKnown && this.#needs.isOn() ? this.hold() : null;
  }

  /** Each tick takes a look of its own. This is for what happens between and during ticks. */
  watch(isWanted: boolean): void {
    const folders = isWanted
      ? this.#needs.configuration.foldersToWatch(this.#folder, this.#workplace(this.current.record))
      : [];
    if (this.#watch?.places === folders.join()) return;
    void this.#watch?.close();
    const close = this.#needs.configuration.watch(folders, {
      onChange: () => this.look(),
      log: (message) => this.#needs.journal.log(message),
    });
    this.#watch = { places: folders.join(), close };
  }

  async close(): Promise<void> {
    await this.#watch?.close();
  }

  get #folder(): string {
    return this.#needs.definition().folder;
  }

  #workplace({ workplace }: TrustRecord): string {
    const isInWorktree = this.#needs.definition().worktree !== false && workplace !== null && existsSync(workplace);
    return isInWorktree ? workplace : this.#folder;
  }

  /** Where the rules cannot follow a rename, `next` keeps the servers that they fit. */
  #moveRules(kept: TrustRecord, next: TrustRecord): void {
    const before = kept.inUse[MCP_FILE] ?? '';
    const moved = this.rules.begin(before, next.inUse[MCP_FILE] ?? '');
    if (!moved.ok) {
      next.inUse[MCP_FILE] = before;
      this.#needs.journal.note(
        'warning',
        `A renamed server keeps its old name, since its rules cannot be moved. ${describeProblem(moved.problem)}`,
      );
    } else if (!this.#needs.hasChild()) this.rules.finish();
  }

  #withDisabled(text: string, versions = [this.current.onDisk, this.current.record.inUse]): string {
    return withDisabledServers(text, (name) => this.#needs.configuration.disabledIn(versions, name) !== null);
  }

  #mistake(): Problem | null {
    const { optionalServers } = this.#needs.definition();
    const { onDisk } = this.current;
    const mistake = parseMcpFile(this.#withDisabled(onDisk[MCP_FILE] ?? '', [onDisk]))
      .servers.filter(({ name, disabled }) => !disabled && !optionalServers.includes(name))
      .flatMap(({ diagnostics }) => diagnostics)
      .find(({ severity }) => severity === 'error');
    return mistake ? problemOf(mistake, join(this.#folder, MCP_FILE)) : mcpFileProblem(this.#folder);
  }

  /** Once for each change that the agent carries on without. */
  #tell(): void {
    const { record } = this.current;
    if (!this.#needs.isOn() || !record.established) return;
    const waiting = this.hold();
    const broken = MCP_FILE in record.inUse ? mcpFileProblem(this.#folder) : null;
    const news = [
      ...(waiting ? [`${waiting.cause} None of that runs until you accept it. ${waiting.remedy}`] : []),
      ...(broken ? [`${describeProblem(broken)} Meanwhile the last approved version stays in use.`] : []),
    ].join(' ');
    if (news !== '' && news !== this.#told) this.#needs.journal.note('warning', news);
    this.#told = news;
  }
}
