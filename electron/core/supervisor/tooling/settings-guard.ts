import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MCP_FILE } from '../../../../shared/mcp/parse-file.ts';
import { fail, messageOf, ok, type Result } from '../../../../shared/problem.ts';
import { pinSettings, type LaunchOptions } from '../../claude/arguments.ts';
import { howToCarryOn, type CarryOn } from '../../scope/trust/carry-on.ts';
import { isPromptFile } from '../../scope/trust/snapshot.ts';
import type { AgentContext } from '../agent-context.ts';
import type { Parts } from '../parts.ts';
import type { TrustKeeper } from './trust-keeper.ts';

interface Launch {
  /** The approved copy that the child got in place of `.claude/`, if it got one. */
  settings: string | null;
  /** An unapproved change was there for it to load. It may have, even if the change is gone again. */
  sawSettings: boolean;
  sawPromptFiles: boolean;
}

/** Keeps a child from running what is unapproved in `.claude/`, which Claude Code reloads by itself. */
export class SettingsGuard {
  readonly #context: AgentContext;
  readonly #parts: Parts;
  readonly #trust: TrustKeeper;
  #launch: Launch | null = null;

  constructor(context: AgentContext, parts: Parts, trust: TrustKeeper) {
    this.#context = context;
    this.#parts = parts;
    this.#trust = trust;
  }

  prepare(cwd: string): Result<LaunchOptions['approvedSettings']> {
    const plan = this.plan();
    const hold = this.#trust.hold();
    if (plan.how === 'held' && hold) return { ok: false, problem: hold };
    const settings = plan.how === 'frozen' ? plan.settings : null;
    try {
      // A file, not an argument: settings may hold secrets.
      if (settings !== null) writeFileSync(this.#copyPath, pinSettings(settings), { mode: 0o600 });
    } catch (error) {
      return fail(
        'settings-unwritable',
        `${this.#copyPath} cannot be written: ${messageOf(error)}.`,
        'Free some disk space.',
      );
    }
    this.#launch = { settings, sawSettings: false, sawPromptFiles: false };
    return ok(settings === null ? null : { path: this.#copyPath, folder: cwd });
  }

  childGone(): void {
    if (typeof this.#launch?.settings === 'string') rmSync(this.#copyPath, { force: true });
    this.#launch = null;
  }

  plan(): CarryOn {
    return howToCarryOn(this.#trust.current, this.#context.agent().definition.prompt);
  }

  trustChanged(): void {
    const { state, dispatch, note } = this.#context;
    const launch = this.#launch;
    const plan = this.plan();
    if (launch?.settings === null) {
      const files = this.#trust.current.unapproved.map(({ file }) => file);
      launch.sawSettings ||= files.some((file) => file !== MCP_FILE);
      launch.sawPromptFiles ||= files.some(isPromptFile);
    }

    const pid = this.#parts.keeper.child?.process.pid;
    if (pid !== undefined && plan.how === 'held' && plan.isUrgent) {
      note('warning', 'Ending the claude process at once, because its hooks would run a script that has changed');
      // Asked to end, it would run its hooks on the way out.
      killAtOnce(pid);
    } else if (state().child.phase === 'none' && state().ownHold?.offer !== undefined && plan.how !== 'held') {
      dispatch({ type: 'child-outdated', why: 'its folder changed' });
    }
  }

  /** A reload takes in every file, so none is let through while any of them is unapproved. */
  mayReload(): boolean {
    this.#trust.look();
    return this.#launch?.sawSettings === false;
  }

  /** Skills and subagents run their commands as they load, with no call that could be vetted. */
  mayLoadPromptFiles(): boolean {
    this.#trust.look();
    return this.#launch?.sawPromptFiles === false;
  }

  whyOutdated(): string | null {
    const plan = this.plan();
    const wanted = plan.how === 'frozen' ? plan.settings : null;
    if (plan.how !== 'held' && this.#launch?.settings === wanted && !this.#launch.sawSettings) return null;
    return plan.how === 'as-usual' ? 'its Claude settings changed' : 'it must keep to the approved Claude settings';
  }

  get #copyPath(): string {
    return join(this.#context.dataFolder, `approved-settings-${this.#context.agentId}.json`);
  }
}

function killAtOnce(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // It has just ended by itself.
  }
}
