import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Walls } from '../../../../shared/sandbox/walls.ts';
import type { DriverSecrets } from '../../interfaces/workplace.ts';

/** What pays for the model, and what lets a process speak to Claude Code as one of its own. */
const SECRET_VARIABLES = `ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN ANTHROPIC_CUSTOM_HEADERS ANTHROPIC_FOUNDRY_API_KEY
  ANTHROPIC_FOUNDRY_AUTH_TOKEN ANTHROPIC_AWS_API_KEY AWS_BEARER_TOKEN_BEDROCK CLAUDE_CODE_OAUTH_TOKEN
  CLAUDE_CODE_OAUTH_REFRESH_TOKEN CLAUDE_CODE_CLIENT_KEY_PASSPHRASE CLAUDE_CODE_MESSAGING_TOKEN`.split(/\s+/);

/** The parts of its folder that a command needs: its shell's set-up, skills' scripts, and an install of itself. */
const NEEDED_BY_COMMANDS = [
  'shell-snapshots',
  'skills',
  'plugins',
  'commands',
  'agents',
  'rules',
  'CLAUDE.md',
  'local',
];

const GUARDED_IN_FOLDER = `agents commands hooks launch.json loop.md output-styles routines scheduled_tasks.json
  settings.json settings.local.json skills workflows`.split(/\s+/);

export function configFolder(env: Record<string, string>): string {
  return env.CLAUDE_CONFIG_DIR ?? join(env.HOME ?? homedir(), '.claude');
}

export function claudeSecrets(env: Record<string, string>): DriverSecrets {
  const home = env.HOME ?? homedir();
  const folder = configFolder(env);
  // Other sessions keep their commands' output in the last.
  const elsewhere = [join(home, '.claude'), join(home, '.claude.json'), `/tmp/claude-${String(process.getuid?.())}`];
  return {
    hidden: [folder, ...elsewhere],
    readable: NEEDED_BY_COMMANDS.map((name) => join(folder, name)),
    steering: ['.claude', '.mcp.json'],
    variables: SECRET_VARIABLES,
    placeholders: GUARDED_IN_FOLDER.map((name) => `.claude/${name}`),
    litter: ['.claude/.cc-writes', '.claude'],
  };
}

/** With `allowUnsandboxedCommands` off, Claude Code ignores a tool input and the folder's settings that would loosen it. */
export function sandboxSettings({ writable, locked, hidden, readable, hosts, outside, withheld }: Walls): object {
  return {
    enabled: true,
    failIfUnavailable: true,
    allowUnsandboxedCommands: false,
    // The agent's rules still decide each call.
    autoAllowBashIfSandboxed: false,
    excludedCommands: outside,
    network: { allowedDomains: hosts, allowAllUnixSockets: false },
    filesystem: { disabled: false, allowWrite: writable, denyWrite: locked, denyRead: hidden, allowRead: readable },
    credentials: { preset: 'standard', envVars: withheld.map((name) => ({ name, mode: 'deny' })) },
  };
}
