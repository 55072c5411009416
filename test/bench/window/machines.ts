import { MachineList } from '../../../electron/core/machines/machine-list.ts';
import { nameOnMachine } from '../../../shared/machines.ts';
import { giveSsh, startSshMachine } from '../../support/ssh-machine.ts';
import { until } from '../../support/until.ts';
import { type Finding, median, medianAtMost, type Row } from '../finding.ts';
import { interleave } from '../interleave.ts';
import { ENTRIES, startElectron } from './electron-process.ts';
import { clickInSidebar, nothing, showsAgent, showsAllAgents } from './in-page.ts';
import { stepsIn } from './navigation.ts';
import { PROMPTS, replayIn } from './replay/record.ts';
import { startFleet } from './running-fleet.ts';
import { FEW_EVENTS, sandboxWithHistory } from './stored-history.ts';
import { measureStreaming } from './streaming.ts';

const MACHINES = 10;
const DELAY_MS = 50;
const TWO_ROUND_TRIPS_MS = 4 * DELAY_MS;
/** Twenty in all, as in the local row. The machines share this computer's cores with the window. */
const STREAMING_ON_EACH = 2;
const CONNECT_MS = 180_000;

export const machines: Row = async ({ quick }) => {
  await using cleanUp = new AsyncDisposableStack();
  const laptop = cleanUp.use(await sandboxWithHistory(FEW_EVENTS));
  const servers = [];
  for (let number = 1; number <= MACHINES; number++) {
    const name = `m${number}`;
    const box = cleanUp.use(await sandboxWithHistory(FEW_EVENTS));
    await replayIn(box);
    const { entry, dispose } = await startSshMachine(box, { delayMs: DELAY_MS });
    cleanUp.defer(dispose);
    const agents = box.agents.map((agent) => ({ ...agent, name: nameOnMachine(agent.name, name) }));
    servers.push({ ...box, name, agents, entry: entry(name) });
    new MachineList(laptop.dataFolder).put(name, { ssh: name });
  }
  giveSsh(laptop, ...servers.map(({ entry }) => entry));
  const app = cleanUp.use(await startElectron(ENTRIES.tickwork, laptop));
  const step = stepsIn(app);
  // As many rows as the local measure waits for. Those far below the screen come with the scroll.
  const firstRows = { name: 'All agents', agents: laptop.agents.length };
  const countAgents = () =>
    app.page.evaluate("window.tickwork.call('agents.list', {}).then((json) => JSON.parse(json).value?.length)");
  await until(async () => (await countAgents()) === (MACHINES + 1) * laptop.agents.length, { timeoutMs: CONNECT_MS });
  await step(nothing, showsAllAgents, firstRows);

  // The last agent of each history has long ticks, which the row "navigation" measures.
  const open = ({ agents }, round: number) => step(clickInSidebar, showsAgent, agents[round % (agents.length - 1)]);
  const { far, near } = await interleave(
    { far: (round) => open(servers[round % MACHINES], round), near: (round) => open(laptop, round) },
    { rounds: quick ? 5 : 20 },
  );
  const { all } = await interleave(
    { all: (round) => open(servers[0], round + 1).then(() => step(clickInSidebar, showsAllAgents, firstRows)) },
    { rounds: quick ? 3 : 20 },
  );
  const findings: Finding[] = [
    {
      work: `Switch to a remote agent, ${DELAY_MS} ms each way`,
      unit: 'ms',
      samples: far,
      baseline: { name: 'A local agent', samples: near },
      target: {
        text: '≤ 2 round trips more',
        isMet: (samples, baseline) => median(samples) - median(baseline) <= TWO_ROUND_TRIPS_MS,
      },
    },
    { work: 'Switch to a local agent, beside 200 remote', unit: 'ms', samples: near, target: medianAtMost(100, 'ms') },
    { work: 'Open All agents, 200 remote', unit: 'ms', samples: all, target: medianAtMost(100 + 2 * DELAY_MS, 'ms') },
  ];

  const streaming = [];
  for (const server of servers) {
    const agents = server.agents.slice(0, STREAMING_ON_EACH);
    const fleet = await startFleet({ ...server, agents }, PROMPTS.long);
    streaming.push(...agents.map((agent) => ({ ...agent, fleet })));
  }
  const options = { quick, subject: '10 machines, 20 of 200 agents streaming', lineMs: DELAY_MS };
  return [...findings, ...(await measureStreaming(app, streaming, options))];
};
