import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { RECORDS_PER_TIDY } from '../../../electron/core/changes/build-changes.ts';
import { Camera } from '../../../electron/core/changes/snapshots/camera.ts';
import { CAPS } from '../../../electron/core/changes/snapshots/caps.ts';
import { GitStore } from '../../../electron/core/changes/snapshots/git-store.ts';
import { measure, needsPacking, pack } from '../../../electron/core/changes/snapshots/upkeep.ts';
import { MEGABYTE } from '../../../shared/format.ts';
import { git, GIT_ENV } from '../../support/git.ts';
import { standby } from '../../support/snapshots.ts';
import { type Finding, medianAtMost, ratioAtMost, type Row } from '../finding.ts';
import { elapsedMs, interleave } from '../interleave.ts';

/** Git and Tickwork both look twice at a file that is younger than this. */
const SETTLED_MS = 2100;

export const snapshots: Row = async ({ quick }) => {
  const findings: Finding[] = [];
  for (const files of quick ? [5000] : [5000, 50_000]) {
    const root = realpathSync.native(mkdtempSync(join(tmpdir(), 'tickwork-bench-')));
    try {
      findings.push(...(await measureAt(files, { root, quick })));
    } finally {
      rmSync(root, { recursive: true, force: true });
    }
  }
  return findings;
};

async function measureAt(files: number, { root, quick }): Promise<Finding[]> {
  const folder = join(root, 'agent');
  const pathOf = (index) =>
    join(folder, `part${index % 25}`, `module${Math.floor(index / 25) % (files / 500)}`, `file${index}.ts`);
  for (let index = 0; index < files; index++) {
    mkdirSync(dirname(pathOf(index)), { recursive: true });
    writeFileSync(pathOf(index), `export const value${index} = ${index};\n`.repeat(40));
  }
  await delay(SETTLED_MS);
  for (const args of ['init', 'add --all', '-c gc.auto=0 commit -qm Start']) git(folder, ...args.split(' '));
  const store = new GitStore({
    path: join(root, 'store'),
    standby,
    environment: async () => GIT_ENV,
  });
  const camera = new Camera({ store, folder, dataPath: null, caps: CAPS });
  const trees = [(await camera.takeOpening()).tree];
  await pack(store, trees, { isSweep: false });

  const editOneLine = async () => {
    appendFileSync(pathOf((trees.length * 7919) % files), `// ${trees.length}\n`);
    const { tree } = await camera.take();
    if (tree === trees.at(-1)) throw new Error('The snapshot missed an edit.');
    trees.push(tree);
  };
  // Started as the snapshot's own runs of git are, so that neither side pays more for a start.
  const readStatus = async () => {
    const command = { file: 'git', args: ['status', '--short'], cwd: folder, env: GIT_ENV, timeoutMs: 60_000 };
    const { code, stderr } = await standby.run(command);
    if (code !== 0) throw new Error(stderr);
  };
  const { status, unchanged, edited } = await interleave(
    {
      status: () => elapsedMs(readStatus),
      unchanged: () => elapsedMs(() => camera.takeOpening()),
      edited: () => elapsedMs(editOneLine),
    },
    { rounds: quick ? 10 : 30, warmUp: 2 },
  );

  const ticks = quick ? 200 : 1000;
  const megabytes = () => (parseInt(execFileSync('du', ['-sk', store.path], { encoding: 'utf8' })) * 1024) / MEGABYTE;
  await pack(store, trees, { isSweep: false });
  const start = megabytes();
  let most = start;
  for (let tick = 1; tick <= ticks; tick++) {
    await editOneLine();
    if (tick % RECORDS_PER_TIDY !== 0) continue;
    most = Math.max(most, megabytes());
    if (needsPacking(await measure(store))) await pack(store, trees, { isSweep: false });
  }

  const of = `${files.toLocaleString('en')} files`;
  const timed = { unit: 'ms', baseline: { name: '`git status`', samples: status }, target: ratioAtMost(1.5) };
  return [
    { ...timed, work: `Snapshot of ${of}, none changed`, samples: unchanged },
    { ...timed, work: `Snapshot of ${of}, one changed`, samples: edited },
    {
      work: `Most that ${ticks.toLocaleString('en')} one-line ticks grow the store, at ${of}`,
      unit: 'MB',
      samples: [most - start],
      target: medianAtMost(10, 'MB'),
    },
  ];
}
