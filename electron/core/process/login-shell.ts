import { tmpdir, userInfo } from 'node:os';
import { markerVariable, newSpawnerId } from './marker.ts';
import { runToEnd } from './run.ts';
import { spawnMarked } from './spawned.ts';

const FENCE = '__TICKWORK_ENVIRONMENT__';
/** It reads the same in fish as in sh. A value may hold a line break, but no NUL. */
const PRINT = `echo ${FENCE}; /usr/bin/env -0; echo ${FENCE}`;
/** These describe the shell that was asked, and not the user. */
const SHELLS_OWN = ['_', 'PWD', 'OLDPWD', 'SHLVL'];

/** The environment that a new terminal would have. Null if the shell does not tell. */
export async function loginShellEnvironment(
  env: Record<string, string>,
  timeoutMs: number,
): Promise<Record<string, string> | null> {
  const file = env.SHELL || userInfo().shell || '/bin/sh';
  const spawnerId = newSpawnerId();
  for (const args of shellArguments()) {
    const command = { file, args, cwd: tmpdir(), env: { ...env, SHELL: file }, timeoutMs };
    const shell = spawnMarked(command, { spawnerId, serial: 1, warn: () => undefined });
    const [, listing, after] = (await runToEnd(shell, command)).stdout.split(FENCE);
    if (!listing?.includes('\0') || after === undefined) continue;
    const entries = [...listing.matchAll(/\n?([^=\0]+)=([^\0]*)\0/g)].map(
      ([, name = '', value = '']) => [name, value] as const,
    );
    return Object.fromEntries(
      entries.filter(([name]) => !SHELLS_OWN.includes(name) && name !== markerVariable(spawnerId)),
    );
  }
  return null;
}

/** First as a terminal starts it. An rc file that needs a real terminal, to start tmux say, then costs only itself. */
function shellArguments(): string[][] {
  // On Linux the session reads the profile and the terminal the rc file, which a login bash would skip.
  const asTerminal =
    process.platform === 'linux' ? ['-l', '-c', `exec "$SHELL" -i -c '${PRINT}'`] : ['-i', '-l', '-c', PRINT];
  return [asTerminal, ['-l', '-c', PRINT]];
}
