import { unwatchFile, watchFile } from 'node:fs';
import type { Agent, AgentDefinition } from '../../../shared/agent/definition.ts';
import { describeProblem, messageOf, ok, type Problem, type Result } from '../../../shared/problem.ts';
import { absolutePath } from '../files/real-path.ts';
import type { Journal } from '../journal/journal.ts';
import { MISSING_PROMPT_FILE, readPromptFile, writePromptFile } from './read-and-write.ts';

/** Only for the eye: each tick reads the file itself. Polling survives an editor's rename and a deleted folder. */
const POLL_MS = 1000;

export interface PromptFileNeeds {
  journal: Pick<Journal, 'note' | 'log'>;
  agent: () => Agent;
  redefine: (changes: Pick<Partial<AgentDefinition>, 'prompt' | 'promptFile'>) => Result<Agent>;
  isOn: () => boolean;
  isInTurn: () => boolean;
}

/** Keeps the stored prompt equal to the agent's prompt file, so that each change of the file is a version and a note. */
export class PromptFile {
  readonly #needs: PromptFileNeeds;
  #watchedPath: string | null = null;
  #toldCause: string | null = null;

  constructor(needs: PromptFileNeeds) {
    this.#needs = needs;
  }

  /** Takes in the file's text. Answers why it could not. */
  check(): Problem | null {
    const { agent, isInTurn, journal, redefine } = this.#needs;
    const { folder, promptFile, prompt } = agent().definition;
    if (promptFile === null) return null;
    const read = readPromptFile(folder, promptFile);
    const isNew = read.ok && read.value !== prompt;
    const taken = isNew ? redefine({ prompt: read.value }) : read;
    const version = `v${agent().promptVersion}`;

    const problem = taken.ok ? null : taken.problem;
    if (problem) {
      if (problem.cause !== this.#toldCause)
        journal.note('warning', `Keeping prompt ${version}. ${describeProblem(problem)}`);
    } else if (isNew && isInTurn()) {
      journal.note(
        'warning',
        `${promptFile} changed during a turn, perhaps by the agent itself. The prompt is now ${version}`,
      );
    } else if (isNew || this.#toldCause !== null) {
      journal.note('info', `Read prompt ${version} from ${promptFile}`);
    }
    this.#toldCause = problem?.cause ?? null;
    return problem;
  }

  /** The prompt that `check` would leave in use. */
  nextPrompt(): string {
    const { folder, promptFile, prompt } = this.#needs.agent().definition;
    const read = promptFile === null ? null : readPromptFile(folder, promptFile);
    return read?.ok ? read.value : prompt;
  }

  /** `check`, where nobody waits for the answer. A store that fails must not take the tick down with it. */
  readonly pickUp = (): void => {
    try {
      this.check();
    } catch (error) {
      this.#needs.journal.log(`The prompt file was not taken in: ${messageOf(error)}`);
    }
  };

  /** A prompt that is saved in Tickwork goes to the file too, or the file would undo it. */
  save(prompt: string): Result<Agent> {
    const { folder, promptFile } = this.#needs.agent().definition;
    if (promptFile === null) return this.#needs.redefine({ prompt });
    // What is about to be overwritten becomes a version first.
    this.check();
    const written = writePromptFile(folder, promptFile, prompt);
    return written.ok ? this.use(promptFile) : written;
  }

  use(promptFile: string | null): Result<Agent> {
    const { agent, redefine } = this.#needs;
    this.#toldCause = null;
    if (promptFile === null) return redefine({ promptFile });
    const { folder, prompt } = agent().definition;
    const found = readPromptFile(folder, promptFile);
    const isMissing = !found.ok && found.problem.code === MISSING_PROMPT_FILE;
    const created = isMissing ? writePromptFile(folder, promptFile, prompt) : ok(null);
    const read = created.ok ? readPromptFile(folder, promptFile) : created;
    return read.ok ? redefine({ promptFile, prompt: read.value }) : read;
  }

  /** After the agent was started, stopped or redefined. */
  adjustWatch(): void {
    const { folder, promptFile } = this.#needs.agent().definition;
    const path = promptFile !== null && this.#needs.isOn() ? absolutePath(promptFile, folder) : null;
    if (path === this.#watchedPath) return;
    if (this.#watchedPath !== null) unwatchFile(this.#watchedPath, this.pickUp);
    this.#watchedPath = path;
    if (path === null) return;
    watchFile(path, { interval: POLL_MS, persistent: false }, this.pickUp);
    this.pickUp();
  }
}
