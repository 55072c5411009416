import { mkdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { findProgram } from '../../process/find-program.ts';

export interface Isolation {
  /** A temporary folder that stands in for the user's home. */
  home: string;
  modelUrl: string;
  /** With `subscription` the CLI believes that it is logged in, and so reports usage windows. */
  payer?: 'api-key' | 'subscription';
}

const DUMMY_KEY = 'sk-ant-scripted-model-not-a-real-key';
/** The CLI remembers an approved key by its end. */
const APPROVED_KEY_LENGTH = 20;

/** An environment built from nothing, in which `claude` can reach neither a real account nor the user's settings. */
export function isolatedEnvironment({ home, modelUrl, payer = 'api-key' }: Isolation): Record<string, string> {
  return {
    ...systemVariables(home),
    HOME: home,
    CLAUDE_CONFIG_DIR: path.join(home, '.claude'),
    ANTHROPIC_BASE_URL: modelUrl,
    [payer === 'api-key' ? 'ANTHROPIC_API_KEY' : 'CLAUDE_CODE_OAUTH_TOKEN']: DUMMY_KEY,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
  };
}

/** An interactive `claude` with a fresh configuration would otherwise contact Anthropic, and ask three questions. */
export function skipOnboarding(home: string, agentFolders: string[]): void {
  // On Windows the CLI writes these with forward slashes.
  const spellings = agentFolders.flatMap((folder) => [folder, folder.replaceAll(path.sep, '/')]);
  const configuration = {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [DUMMY_KEY.slice(-APPROVED_KEY_LENGTH)] },
    projects: Object.fromEntries(spellings.map((folder) => [folder, { hasTrustDialogAccepted: true }])),
  };
  mkdirSync(path.join(home, '.claude'), { recursive: true });
  writeFileSync(path.join(home, '.claude', '.claude.json'), JSON.stringify(configuration));
}

function systemVariables(home: string): Record<string, string> {
  if (process.platform !== 'win32') return { PATH: '/usr/bin:/bin' };
  // No Windows program opens a socket without SystemRoot.
  const systemRoot = process.env.SystemRoot ?? 'C:\\Windows';
  const system = path.join(systemRoot, 'System32');
  // The CLI's shell is the Bash that comes with git, or else PowerShell.
  const git = findProgram('git', process.env.PATH ?? '');
  const folders = [system, path.join(system, 'WindowsPowerShell/v1.0'), ...(git === null ? [] : [path.dirname(git)])];
  return {
    PATH: folders.join(path.delimiter),
    PATHEXT: '.COM;.EXE;.BAT;.CMD',
    SystemRoot: systemRoot,
    ComSpec: path.join(system, 'cmd.exe'),
    TEMP: tmpdir(),
    USERPROFILE: home,
    APPDATA: path.join(home, 'AppData/Roaming'),
    LOCALAPPDATA: path.join(home, 'AppData/Local'),
  };
}
