import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';

/** As the real ones do, it runs its last argument as a child. */
const SCRIPT = `#!/bin/sh
for last; do :; done
[ -e "\${0%/*}/refuse" ] && { echo 'Access denied' >&2; exit 1; }
exec 3<&0
"$last" <&3 &
echo $$ $! >> "\${0%/*}/started"
wait
`;

/** Programs for the head of a PATH, so that no test asks the real system to stay awake or depends on its battery. */
export function writeSleepStandIns(root: string) {
  const folder = path.join(root, 'stand-ins');
  mkdirSync(folder);
  for (const name of ['systemd-inhibit', 'caffeinate']) writeFileSync(path.join(folder, name), SCRIPT, { mode: 0o755 });
  writeFileSync(path.join(folder, 'pmset'), '#!/bin/sh\n', { mode: 0o755 });
  const started = path.join(folder, 'started');
  return {
    folder,
    /** Of each that was ever started, and of its child. */
    pids: () => (existsSync(started) ? readFileSync(started, 'utf8').split(/\s+/).filter(Boolean).map(Number) : []),
    refuse: () => writeFileSync(path.join(folder, 'refuse'), ''),
  };
}
