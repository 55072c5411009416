import { MCP_FILE } from '../../../shared/mcp/parse-file.ts';
import { ok, type Result } from '../../../shared/problem.ts';
import type { ConfigurationPlan, FolderConfiguration } from '../interfaces/folder-configuration.ts';
import type { Journal } from '../journal/journal.ts';
import { sendSignal } from '../process/sweep.ts';
import { planOf } from './assess.ts';
import type { Trust } from './trust.ts';

interface Start {
  /** The approved copy that the child got in place of the folder's, if it got one. */
  settings: string | null;
  /** An unapproved change was there for it to load. It may have, even if the change is gone again. */
  sawSettings: boolean;
  sawPromptFiles: boolean;
}

export interface SettingsGuardNeeds {
  trust: Trust;
  configuration: Pick<FolderConfiguration, 'planFor' | 'isPromptFile'>;
  journal: Pick<Journal, 'note'>;
  prompt: () => string;
  childPid: () => number | undefined;
  /** Nothing in the folder keeps a child from starting. */
  onStartable: () => void;
}

/** Keeps a child from running what is unapproved in its folder's settings, which it reloads by itself. */
export class SettingsGuard {
  readonly #needs: SettingsGuardNeeds;
  #start: Start | null = null;

  constructor(needs: SettingsGuardNeeds) {
    this.#needs = needs;
  }

  /** Before each start. Gives the approved settings, where the child must have those in place of the folder's. */
  beforeStart(cwd: string): Result<string | null> {
    const trusted = this.#needs.trust.beforeSpawn(cwd);
    const settings = trusted.ok ? this.#settingsFor(this.plan()) : trusted;
    if (settings.ok) this.#start = { settings: settings.value, sawSettings: false, sawPromptFiles: false };
    return settings;
  }

  /** Likewise, for a terminal. */
  beforeTerminal(): Result<string | null> {
    return this.#settingsFor(planOf(this.#needs.trust.look(), '', this.#needs.configuration));
  }

  childGone(): void {
    this.#start = null;
  }

  plan(): ConfigurationPlan {
    const { trust, prompt, configuration } = this.#needs;
    return planOf(trust.current, prompt(), configuration);
  }

  trustChanged(): void {
    const { trust, configuration, journal, childPid, onStartable } = this.#needs;
    const start = this.#start;
    const plan = this.plan();
    if (start?.settings === null) {
      const files = trust.current.unapproved.map(({ file }) => file);
      start.sawSettings ||= files.some((file) => file !== MCP_FILE);
      start.sawPromptFiles ||= files.some(configuration.isPromptFile);
    }
    const pid = childPid();
    if (plan.how !== 'held') {
      onStartable();
    } else if (pid !== undefined && plan.isUrgent) {
      journal.note(
        'warning',
        'Ending the claude process at once, because its hooks would run a script that has changed',
      );
      // Asked to end, it would run its hooks on the way out.
      sendSignal(pid, 'SIGKILL');
    }
  }

  /** A reload takes in every file, so none is let through while any of them is unapproved. */
  mayReload(): boolean {
    this.#needs.trust.look();
    return this.#start?.sawSettings === false;
  }

  /** Skills and subagents run their commands as they load, with no call that could be vetted. */
  mayLoadPromptFiles(): boolean {
    this.#needs.trust.look();
    return this.#start?.sawPromptFiles === false;
  }

  /** Just before each gate, tick and message. Null with no child. */
  whyOutdated(): string | null {
    this.#needs.trust.look();
    if (this.#start === null) return null;
    const plan = this.plan();
    const wanted = plan.how === 'frozen' ? plan.settings : null;
    if (plan.how !== 'held' && this.#start.settings === wanted && !this.#start.sawSettings) return null;
    return plan.how === 'as-usual' ? 'its Claude settings changed' : 'it must keep to the approved Claude settings';
  }

  #settingsFor(plan: ConfigurationPlan): Result<string | null> {
    const hold = this.#needs.trust.hold();
    if (plan.how === 'held' && hold) return { ok: false, problem: hold };
    return ok(plan.how === 'frozen' ? plan.settings : null);
  }
}
