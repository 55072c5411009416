import { parseArgs } from 'node:util';
import { withApi } from '../../electron/cli/connection.ts';
import { endedTicks } from '../../electron/cli/commands/ticks.ts';
import { MINUTE_MS } from '../../shared/duration.ts';
import { createSandbox } from '../support/create-sandbox.ts';
import { auditAgent } from './audit.ts';
import { auditChecks } from './checked-agents.ts';
import { faultyModel } from './faulty-model.ts';
import { INTERVAL_MS } from './fleet.ts';
import { seededRandom } from './random.ts';
import { report } from './report.ts';
import { torment } from './torment.ts';

const options = { minutes: { type: 'string', default: '10' }, seed: { type: 'string', default: '1' } } as const;
const { minutes, seed } = parseArgs({ options }).values;
if (!(Number(minutes) > 0)) {
  console.error(`--minutes is "${minutes}". Give a number above 0.`);
  process.exit(2);
}

const injected: Record<string, number> = {};
const countFault = (name: string) => void (injected[name] = (injected[name] ?? 0) + 1);
const model = faultyModel(seededRandom(`${seed} model`), countFault);
const box = await createSandbox(model.script, { keepRequests: false });

console.log(`Soaking for ${minutes} min in ${box.root}`);
const startedAt = Date.now();
const stopAt = startedAt + Number(minutes) * MINUTE_MS;
const run = await torment(box, { random: seededRandom(seed), stopAt, countFault });

const audits = [];
const outcomes: Record<string, number> = {};
await withApi('read', auditFleet, box.env);
const modelTokens = box.model.usage.inputTokens + box.model.usage.outputTokens;
if (report({ ...run, minutes, seed, injected, outcomes, audits, modelTokens })) {
  await box.dispose();
} else {
  await box.model.close();
  console.log(`To look closer: TICKWORK_HOME=${box.dataFolder} node scripts/tickwork.js log agent-1`);
  process.exitCode = 1;
}

async function auditFleet(api) {
  for (const { id, name } of (await api.call('agents.list', {})).value) {
    const ticks = await Array.fromAsync(endedTicks(api, id));
    for (const { outcome, count } of ticks) outcomes[outcome] = (outcomes[outcome] ?? 0) + count;
    run.faults.push(...auditChecks(name, box.folder, ticks));
    const exchanges = model.exchanges.filter(({ agent }) => agent === name);
    const kills = run.kills.filter(({ agent = name }) => agent === name);
    audits.push(
      auditAgent({ name, intervalMs: INTERVAL_MS, startedAt, stoppedAt: run.stoppedAt, ticks, exchanges, kills }),
    );
  }
}
