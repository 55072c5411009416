import { POWERSHELL } from '../../../../shared/scope/built-in-catalogue.ts';
import type { Launch } from '../../interfaces/driver.ts';
import type { ChildSettings } from './child-settings.ts';

const PINNED_VARIABLES = {
  // In its simple mode Claude Code skips every hook, and with them the callback that enforces the scope.
  CLAUDE_CODE_SIMPLE: '0',
  // In its safe mode it drops CLAUDE.md, the skills and the user's own guarding hooks, and says nothing.
  CLAUDE_CODE_SAFE_MODE: '0',
};

/** A mod has the last word on a call, so it could run one that was denied. Only a policy keeps mods from loading. */
const NO_MODS = { pluginConfigs: { 'cc-plugin-sec-default@builtin': { options: { allowManagedModsOnly: true } } } };

/** Nothing secret and no prompt goes here: arguments are visible to every process on the machine. */
export function childArguments(
  launch: Launch,
  { json, sources, addedFolders }: ChildSettings,
  settingsFile: string,
): string[] {
  const { resume, fork, model, fallbackModel, hasManagedServers, builtIns } = launch;
  return [
    ...['--print', '--verbose', '--input-format', 'stream-json', '--output-format', 'stream-json'],
    '--include-partial-messages',
    // They tell when another hook may alter a call.
    '--include-hook-events',
    // Servers arrive over stdin, where they can also be changed later.
    ...(hasManagedServers ? [] : ['--strict-mcp-config']),
    ...['--permission-mode', 'manual', '--permission-prompt-tool', 'stdio'],
    ...['--managed-settings', JSON.stringify(NO_MODS)],
    ...['--tools', builtIns.join(',')],
    ...(sources === null ? [] : ['--setting-sources', sources.join(',')]),
    ...['--settings', json === null ? pinSettings('{}') : settingsFile],
    ...addedFolders.flatMap((folder) => ['--add-dir', folder]),
    ...(model === null ? [] : ['--model', model]),
    ...(fallbackModel === null || fallbackModel === model ? [] : ['--fallback-model', fallbackModel]),
    // With its snapshot, a resumed conversation is still shown built-ins that have been switched off. A new one keeps
    // the snapshot, which spares the CLI rendering its system prompt for each request.
    ...(resume === null ? [] : ['--resume', resume, '--system-prompt-snapshot', 'off']),
    ...(fork ? ['--fork-session'] : []),
    ...(launch.trialFolder === undefined ? [] : ['--no-session-persistence']),
  ];
}

/** The `env` of a settings file overrides the child's own, and that of `--settings` overrides every file's. */
export function pinSettings(json: string): string {
  const settings = JSON.parse(json) as { env?: object };
  // A message from another session would start a turn that no trigger, pause or budget has let through.
  return JSON.stringify({ ...settings, crossSessionInbound: 'refuse', env: { ...settings.env, ...PINNED_VARIABLES } });
}

export function childVariables({
  addsFolders,
  builtIns,
}: Pick<Launch, 'builtIns'> & { addsFolders: boolean }): Record<string, string> {
  return {
    ...PINNED_VARIABLES,
    // Tickwork owns the schedule. Without this, cron jobs in a resumed conversation would come back to life.
    CLAUDE_CODE_DISABLE_CRON: '1',
    // Leaving out the folder's settings also drops its CLAUDE.md, which this and `--add-dir` bring back.
    ...(addsFolders && { CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD: '1' }),
    // Without this, Claude Code may leave the tool out although it is asked for.
    ...(builtIns.includes(POWERSHELL) && { CLAUDE_CODE_USE_POWERSHELL_TOOL: '1' }),
  };
}

/** From the stderr of a child that ended before it was ready. The CLI has no other way to say so. */
export function tellsOfManagedServers(stderr: string): boolean {
  return stderr.includes('--strict-mcp-config when an enterprise MCP config is present');
}
