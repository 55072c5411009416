import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { DATABASE_FILE } from '../../../electron/core/app/create-core.ts';
import { calling } from '../../support/scripts.ts';
import { until } from '../../support/until.ts';
import { medianAtMost, type Row } from '../finding.ts';
import { AS_USED, withRig } from './rig.ts';

const GATED_AGENTS = 4;

export const disk: Row = ({ quick }) =>
  withRig(async ({ box, app, bare, startResumed, tickEnded }) => {
    const reader = new DatabaseSync(join(box.dataFolder, DATABASE_FILE), { readOnly: true });
    const pages = reader.prepare("SELECT sum(pgsize) AS bytes FROM dbstat WHERE name NOT LIKE '%search%'");
    const count = reader.prepare('SELECT count(*) AS ticks FROM entries WHERE outcome = ?');
    const bytesPerTick = async (outcome, work) => {
      const before = { ...pages.get(), ...count.get(outcome) };
      const ticks = () => count.get(outcome).ticks - before.ticks;
      await work(ticks);
      return (pages.get().bytes - before.bytes) / ticks();
    };

    const look = { name: 'mcp__files__list_allowed_directories' };
    box.model.script = (request) => ((box.model.requests.length = 0), calling([look], 'Nothing new.')(request));
    const pipe = await bare.warm();
    const rawBytes = Buffer.byteLength((await pipe.turn('Tick.')).join('\n'));
    await pipe.end();

    const agent = await startResumed({ clearAtTokens: 10_000 });
    const idle = await bytesPerTick('idle', async (ticks) => {
      while (ticks() < (quick ? 100 : 400)) await Promise.all([tickEnded(), agent.act('wake')]);
    });
    const gated = { ...AS_USED, triggers: [{ every: '100ms' }], gate: { tool: look.name, pattern: 'news' } };
    const skipped = await bytesPerTick('skipped', async (ticks) => {
      for (let index = 0; index < GATED_AGENTS; index++) await app.start({ name: String(index), ...gated });
      await until(() => ticks() >= (quick ? 400 : 1000), { timeoutMs: 180_000 });
    });
    reader.close();

    const baseline = { name: 'The raw stream', samples: [rawBytes] };
    return [
      { work: 'Disk for an idle tick', unit: 'B', samples: [idle], baseline, target: medianAtMost(1024, 'B') },
      { work: 'Disk for a skipped tick', unit: 'B', samples: [skipped], target: medianAtMost(150, 'B') },
    ];
  });
