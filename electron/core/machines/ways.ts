import { stripVTControlCharacters } from 'node:util';
import type { Way } from '../../../shared/machines.ts';
import type { Problem } from '../../../shared/problem.ts';
import { type Line, type LineEnd, openLine } from '../process/line.ts';

/** Nothing is asked, and the machine gets no way back to this one, whatever the user's configuration allows others. */
const SSH_OPTIONS = [
  'BatchMode=yes',
  'ConnectTimeout=15',
  // A shared connection that died in the laptop's sleep would otherwise swallow every new attempt.
  'ServerAliveInterval=10',
  'ForwardAgent=no',
  'ForwardX11=no',
  'ClearAllForwardings=yes',
  'RemoteCommand=none',
].flatMap((option) => ['-o', option]);

/** It reads the same in any login shell. ssh gives a command a bare PATH. */
const ATTACH = `sh -c 'PATH="$HOME/.local/bin:$PATH"; exec tickwork attach'`;
export const ENDS_IN_ATTACH = /(?<=^|\s)(?:[\w./-]*\/)?tickwork attach(?=["']?\s*$)/;

const COMMAND_NOT_FOUND = 127;
const SAID_LINES = 3;

export function attachTo(way: Way, env: Record<string, string>): Line {
  return 'ssh' in way ? overSsh(way.ssh, ATTACH, env) : openLine({ file: way.command, args: [], shell: true }, env);
}

/** A shell there, which reads its script from the line. Null for a command that cannot be told to start one. */
export function openShell(way: Way, env: Record<string, string>): Line | null {
  if ('ssh' in way) return overSsh(way.ssh, 'sh', env);
  if (!ENDS_IN_ATTACH.test(way.command)) return null;
  return openLine({ file: way.command.replace(ENDS_IN_ATTACH, 'sh'), args: [], shell: true }, env);
}

function overSsh(host: string, command: string, env: Record<string, string>): Line {
  const args = ['-T', ...SSH_OPTIONS, '--', host, command];
  // The ssh of a jump host does not inherit the options.
  return openLine({ file: 'ssh', args, shell: false }, { ...env, SSH_ASKPASS_REQUIRE: 'never' });
}

/** Why a line ended before any Tickwork had answered on it. */
export function explainEnd(name: string, way: Way, { code, complaint }: LineEnd): Problem {
  const ssh = 'ssh' in way ? `ssh ${way.ssh}` : 'ssh';
  if (/Host key verification failed/.test(complaint)) {
    const hasChanged = /HAS CHANGED/.test(complaint) || /has changed/.test(complaint);
    return {
      code: 'host-key',
      cause: `The host key of ${name} ${hasChanged ? 'has changed' : 'is not known'}.`,
      remedy: `Run \`${ssh}\` in a terminal, check the key's fingerprint, and try again.`,
    };
  }
  if (/Permission denied \(|Too many authentication failures/.test(complaint)) {
    return {
      code: 'ssh-login',
      cause: `${name} took none of your keys, and Tickwork never types a password.`,
      remedy: `Make \`${ssh}\` work with no question, with \`ssh-copy-id\` or \`ssh-add\`.`,
    };
  }
  const said = lastWords(complaint);
  if (code === COMMAND_NOT_FOUND || /tickwork.*(not found|no such file)|no command "attach"/i.test(complaint)) {
    return { code: 'not-installed', cause: `Tickwork was not found on ${name}${said}.`, remedy: toInstall(name, way) };
  }
  return {
    code: 'machine-unreachable',
    cause: `${name} cannot be reached${said}.`,
    remedy: `Check that ${'ssh' in way ? `\`${ssh}\`` : 'its command'} works in a terminal.`,
  };
}

export function toInstall(name: string, way: Way): string {
  const option = 'ssh' in way ? `--ssh ${way.ssh}` : '--command "…"';
  return `\`tickwork machine add ${name} ${option} --install\` puts this version there.`;
}

/** In brackets, or nothing. */
export function lastWords(complaint: string): string {
  const lines = stripVTControlCharacters(complaint).split(/[\r\n]+/);
  const said = lines.filter(Boolean).slice(-SAID_LINES).join(' ').replace(/\.$/, '');
  return said === '' ? '' : ` (${said})`;
}
