import { ok, type Result } from '../../../../shared/problem.ts';
import type { OpenTerminal, TerminalLaunch } from '../../interfaces/driver.ts';
import type { Place } from '../../interfaces/workplace.ts';
import { childVariables } from './arguments.ts';
import { interactiveLaunch } from './interactive.ts';
import { SessionFiles } from './session-files.ts';

/** The interactive `claude`, with only what has been approved. */
export async function openTerminal(
  place: Place,
  launch: TerminalLaunch,
  dataFolder: string,
): Promise<Result<OpenTerminal>> {
  const { program, frozenSettings, columns, rows, onOutput } = launch;
  const files = new SessionFiles(dataFolder, launch.agentId);
  const { args, variables, settings } = interactiveLaunch({ ...launch, folder: place.cwd, paths: files.paths });
  files.write(launch.servers, settings);
  const stopFollowing = files.followSession(launch.onSession);
  function close(): void {
    try {
      stopFollowing();
    } finally {
      files.remove();
    }
  }
  const pty = await place.spawnOnPty({
    file: program,
    args,
    variables: { ...childVariables({ addsFolders: frozenSettings !== null, builtIns: [] }), ...variables },
    columns,
    rows,
    onOutput,
  });
  if (!pty.ok) close();
  return pty.ok ? ok({ pty: pty.value, close }) : pty;
}
