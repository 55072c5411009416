import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Place, PlaceSandbox } from '../../interfaces/workplace.ts';
import { quote } from '../../process/quote.ts';
import { layOver } from './configuration/plan.ts';
import { sandboxSettings } from './sandbox-settings.ts';
import { linkUserFiles, tightened, tightenedUserSettings, yieldingTo } from './user-settings.ts';

/** Where a child takes its settings from. */
export interface ChildSettings {
  /** As JSON, for `--settings`. Null where Tickwork has nothing of the agent's to add. */
  json: string | null;
  /** The files that it reads itself. Null for all. */
  sources: string[] | null;
  /** Those whose CLAUDE.md it would lose with a source. */
  addedFolders: string[];
  /** Whether the user's settings have since changed in a way that it must not take in, or cannot. */
  isOutdated: () => boolean;
}

type Settings = Record<string, unknown>;

export function prepareSettings({ cwd, env, sandbox }: Place, frozen: string | null): ChildSettings {
  const ofFolder = { sources: frozen === null ? ['project', 'local'] : [], added: frozen === null ? [] : [cwd] };
  const withUser = { sources: frozen === null ? null : ['user'], addedFolders: ofFolder.added };
  if (sandbox === null) return { json: frozen, ...withUser, isOutdated: () => false };

  const user = tightenedUserSettings(env);
  const standIn = join(sandbox.temp, 'user');
  if (user !== null) linkUserFiles(env, standIn);
  // As a flag, the folder's approved settings would count as the user's own, and could loosen as those can.
  const layers = [
    frozen === null && user !== null ? yieldingTo(cwd, user) : (user ?? {}),
    frozen === null ? {} : tightened(JSON.parse(frozen) as Settings),
    confining(sandbox, env, standIn),
  ];
  return {
    json: JSON.stringify(layers.reduce<unknown>(layOver, {})),
    ...(user === null ? withUser : { sources: ofFolder.sources, addedFolders: [...ofFolder.added, standIn] }),
    isOutdated: () => JSON.stringify(tightenedUserSettings(env)) !== JSON.stringify(user),
  };
}

/** A trial's turn is over at its result, and it has no memory to write to. */
export const TRIAL_VARIABLES = { CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1', CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1' };

/** A skill runs its commands as it loads, with no call that could be refused. */
export function forTrial(settings: ChildSettings, { sandbox }: Place): ChildSettings {
  const quiet = { disableAllHooks: true, ...(!sandbox && { disableSkillShellExecution: true }), env: TRIAL_VARIABLES };
  return { ...settings, json: JSON.stringify(layOver(JSON.parse(settings.json ?? '{}'), quiet)) };
}

/** Claude Code reads some of these before any settings, and a settings file could change them afterwards. */
export function sandboxVariables({ temp }: PlaceSandbox): Record<string, string> {
  return {
    CLAUDE_CODE_TMPDIR: temp,
    CLAUDE_ENV_FILE: join(temp, 'before-commands.sh'),
    // With it on, the whole home folder is writable.
    CLAUDE_CODE_SUBPROCESS_ENV_SCRUB: '0',
  };
}

function confining(
  sandbox: PlaceSandbox,
  { CLAUDE_ENV_FILE: usersOwn }: Record<string, string>,
  standIn: string,
): Settings {
  const { walls, preamble } = sandbox;
  const env = sandboxVariables(sandbox);
  const sourced = usersOwn ? `. ${quote(usersOwn)}\n` : '';
  writeFileSync(env.CLAUDE_ENV_FILE ?? '', `${sourced}${preamble.replace(/;$/, '')}\n`);
  // An added folder would be writable.
  return { env, sandbox: sandboxSettings({ ...walls, locked: [...walls.locked, standIn] }) };
}
