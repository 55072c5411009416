import { spawn } from 'node:child_process';
import { tmpdir } from 'node:os';
import { oneLine } from '../../../shared/format.ts';
import { findProgram } from './find-program.ts';

export interface SleepBlocker {
  /** Resolves once its process is gone. */
  release: () => Promise<void>;
}

const MAX_REASON_LENGTH = 200;

/** ES_CONTINUOUS and ES_SYSTEM_REQUIRED. The state lasts as long as the thread that set it. */
const WINDOWS_SCRIPT = [
  `$system = Add-Type -PassThru -Name Power -MemberDefinition '[DllImport("kernel32.dll")] public static extern uint SetThreadExecutionState(uint flags);'`,
  'if ($system::SetThreadExecutionState([uint32]2147483649) -eq 0) { exit 1 }',
  '[void][Console]::In.ReadToEnd()',
].join('\n');

/** Each keeps the system awake until its input closes, and so ends with this process however that ends. */
export function blockerCommand(platform = process.platform): { name: string; args: string[] } {
  if (platform === 'darwin') return { name: 'caffeinate', args: ['-i', 'cat'] };
  if (platform === 'win32') {
    const script = Buffer.from(WINDOWS_SCRIPT, 'utf16le').toString('base64');
    return {
      name: 'powershell',
      args: ['-NoProfile', '-NonInteractive', '-InputFormat', 'None', '-EncodedCommand', script],
    };
  }
  // Not `idle`, which would also keep some desktops from locking the screen.
  return { name: 'systemd-inhibit', args: ['--what=sleep', '--who=Tickwork', '--why=Agents are running', 'cat'] };
}

/** Null on a system with no such program, as in a container. */
export function blockSleep(searchPath: string, onFailure: (reason: string) => void): SleepBlocker | null {
  const { name, args } = blockerCommand();
  const file = findProgram(name, searchPath);
  if (file === null) return null;
  const helper = spawn(file, args, {
    cwd: tmpdir(),
    stdio: ['pipe', 'ignore', 'pipe'],
    // Away from the terminal, it gets no Ctrl-C and asks for no password. On Windows this would open a console.
    detached: process.platform !== 'win32',
    windowsHide: true,
  });
  let said = '';
  let isReleased = false;
  helper.on('error', ({ message }) => (said += message));
  helper.stderr.setEncoding('utf8').on('data', (text: string) => (said += text));
  helper.stdin.on('error', () => undefined);
  helper.once('exit', () => helper.stdin.end());
  const closed = new Promise<void>((resolve) => {
    helper.once('close', () => {
      if (!isReleased) onFailure(`${name}: ${oneLine(said, MAX_REASON_LENGTH) || 'it ended early'}`);
      resolve();
    });
  });
  return {
    release() {
      isReleased = true;
      helper.stdin.end();
      // It may still be waiting for the system's answer, and not yet for its input.
      helper.kill();
      return closed;
    },
  };
}
