import { z } from 'zod';
import { isRecord } from '../../../../shared/mcp/json-tree.ts';
import { parseJson } from '../../../../shared/parse-json.ts';
import { pinSettings } from './arguments.ts';

export interface InteractiveOptions {
  resume: string | null;
  /** `resume` is somebody else's conversation, which must be left as it is. */
  fork: boolean;
  model: string | null;
  folder: string;
  /** An administrator's `managed-mcp.json` decides the servers. */
  hasManagedServers: boolean;
  /** Approved settings that stand in for the folder's own, or null where the folder's may be read. */
  frozenSettings: string | null;
  /** Opens on the list of MCP servers, where one can be signed in to. */
  showServers: boolean;
  /** Files, since arguments are visible to every process. The CLI's hooks append to `sessions`. */
  paths: { servers: string; settings: string; sessions: string };
}

export interface InteractiveLaunch {
  args: string[];
  variables: Record<string, string>;
  /** To be written to `paths.settings`. */
  settings: object;
}

const SESSIONS_VARIABLE = 'TICKWORK_SESSION_LOG';
const REPORT_SESSION_IN_SH = `{ cat; echo; } >> "$${SESSIONS_VARIABLE}"`;
const REPORT_SESSION_IN_POWERSHELL = `[IO.File]::AppendAllText($env:${SESSIONS_VARIABLE}, [Console]::In.ReadToEnd() + [char]10)`;

/** The real `claude`, for a person, in an agent's conversation. */
export function interactiveLaunch(options: InteractiveOptions, platform = process.platform): InteractiveLaunch {
  const { resume, fork, model, folder, frozenSettings, showServers, paths } = options;
  const isFrozen = frozenSettings !== null;
  const args = [
    ...(options.hasManagedServers ? [] : ['--mcp-config', paths.servers, '--strict-mcp-config']),
    ...['--settings', paths.settings],
    ...(isFrozen ? ['--add-dir', folder, '--setting-sources', 'user'] : []),
    ...(model === null ? [] : ['--model', model]),
    ...(resume === null ? [] : ['--resume', resume]),
    ...(fork ? ['--fork-session'] : []),
    // It would otherwise open in a mode that asks nothing.
    ...['--permission-mode', 'manual'],
    ...(showServers ? ['/mcp'] : []),
  ];
  const variables = {
    [SESSIONS_VARIABLE]: paths.sessions,
    // A session sent to the background would go on writing after the terminal has closed.
    CLAUDE_CODE_DISABLE_AGENT_VIEW: '1',
  };
  const settings = JSON.parse(pinSettings(frozenSettings ?? '{}')) as Record<string, unknown>;
  return { args, variables, settings: withOwnHooks(settings, platform) };
}

function withOwnHooks(settings: Record<string, unknown>, platform: NodeJS.Platform): object {
  // Left to itself, the CLI picks a hook's shell on Windows by whether Git Bash is installed.
  const reportSession =
    platform === 'win32'
      ? { command: REPORT_SESSION_IN_POWERSHELL, shell: 'powershell' }
      : { command: REPORT_SESSION_IN_SH };
  const ownHooks = {
    // A hook's input holds the session's id, and nothing else tells of a `/clear` in a terminal.
    SessionStart: reportSession,
    UserPromptSubmit: reportSession,
    // A veto, in any shell. The CLI would reload the folder's settings as they change, and run unapproved hooks.
    ConfigChange: { command: 'exit 2' },
  };
  const hooks = isRecord(settings.hooks) ? { ...settings.hooks } : {};
  for (const [event, hook] of Object.entries(ownHooks)) {
    hooks[event] = [hooks[event] ?? [], { hooks: [{ type: 'command', ...hook }] }].flat();
  }
  return { ...settings, hooks };
}

const reportSchema = z.object({ session_id: z.uuid(), source: z.string().optional() });

/** The last conversation in `paths.sessions` that can be resumed. Only a `/clear` or a message saves a new one. */
export function lastSessionIn(reports: string): string | null {
  for (const line of reports.split('\n').reverse()) {
    // A hook may be in the middle of writing its line.
    const report = reportSchema.safeParse(parseJson(line)).data;
    if (report && (report.source === undefined || report.source === 'clear')) return report.session_id;
  }
  return null;
}
