import { markerVariable } from './marker.ts';

/** Reads the output of `ps`, and prints what carries the marker, is in a root's group, or descends from either. */
const FIND_FAMILY = String.raw`
  { parent[$1] = $2 }
  index($0, " " marker "=") || index(roots, "\"pid\":" $3 ",") { found[$1] = 1 }
  END {
    do {
      grew = 0
      for (pid in parent) if (!(pid in found) && (parent[pid] in found)) grew = found[pid] = 1
    } while (grew)
    for (pid in found) print pid
  }`;

/**
 * Node takes 30 MB to wait on a pipe, so a shell waits and starts it afterwards. Tickwork's files may be gone by then,
 * as in an upgrade or with an AppImage's mount, and the shell then kills the family itself, with no grace.
 */
const WAIT_THEN_SWEEP = `
  trap '' HUP INT TERM
  roots=[]
  while read -r line; do roots=$line; done
  echo "$roots" | "$1" "$2" "$4" && exit
  PATH=/usr/bin:/bin:$PATH
  for look in 1 2 3; do
    kill -KILL $(ps axeww -o pid= -o ppid= -o pgid= -o command= | awk -v marker="$3" -v roots="$roots" '${FIND_FAMILY}')
  done`;

/** What runs `reaper-main.ts`. Windows has no such shell, and keeps the files of a running program in place. */
export function reaperCommand(script: string, spawnerId: string): { file: string; args: string[] } {
  if (process.platform === 'win32') return { file: process.execPath, args: [script, spawnerId] };
  const parameters = [process.execPath, script, markerVariable(spawnerId), spawnerId];
  return { file: '/bin/sh', args: ['-c', WAIT_THEN_SWEEP, 'tickwork-reaper', ...parameters] };
}
