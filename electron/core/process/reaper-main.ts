// The reaper: a detached process that outlives its supervisor just long enough to end what that one started.
// Its argument is the spawner's id. Each line on stdin is the list of live roots, and stdin closes when the supervisor dies.
// After an upgrade, an earlier release's shell starts this file, so neither the argument nor the lines may change.
import { createInterface } from 'node:readline';
import { createFamily, type Root } from './family.ts';
import { removeNotedPlaceholders } from './left-placeholders.ts';
import { removeScratchFolder } from './scratch-folder.ts';
import { sweep } from './sweep.ts';

const spawnerId = process.argv[2];
if (spawnerId === undefined) throw new Error("The reaper needs a spawner's id.");

// A log-out signals the supervisor and the reaper together, which is when the reaper is needed.
for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => undefined);

const family = createFamily({ spawnerId, serial: null });
let lastCompleteLine = '[]';

createInterface({ input: process.stdin })
  .on('line', (line) => {
    if (line.endsWith(']')) lastCompleteLine = line;
  })
  .on('close', () => {
    for (const root of JSON.parse(lastCompleteLine) as Root[]) family.roots.add(root);
    void sweep(family)
      .then(() => removeNotedPlaceholders(spawnerId))
      .finally(() => removeScratchFolder(spawnerId));
  });
