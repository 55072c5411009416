import { bash } from '../../support/scripts.ts';
import { until } from '../../support/until.ts';
import { ratioAtMost, type Row } from '../finding.ts';
import { elapsedMs, interleave } from '../interleave.ts';
import { startModelApart } from './model-apart.ts';
import { pacedCalls } from './paced-calls.ts';
import { withRig } from './rig.ts';

/** Each differs, or the tick would be stopped for going round in circles. */
const CALLS = Array.from({ length: 10 }, (_, index) => bash(`printenv SANDBOX_RUNTIME # ${index}`));
const BASELINE = "Claude Code's own sandbox";

export const sandbox: Row = ({ quick }) =>
  withRig(async ({ box, bare, pushed, startResumed, tickEnded }) => {
    const agent = await startResumed();
    await using model = await startModelApart(box, CALLS);
    const pipe = await bare.warm({ confined: true });
    const { ofAgent, ofPipe } = pacedCalls({ model, tickEnded }, (result) => result.startsWith('1'));
    const ticks = await interleave({ tickwork: ofAgent(agent), pipe: ofPipe(pipe) }, { rounds: quick ? 2 : 24 });
    await pipe.end();
    const forEach = (samples) => samples.map((ms) => ms / CALLS.length);
    const commands = { tickwork: forEach(ticks.tickwork), pipe: forEach(ticks.pipe) };

    const starts = await interleave(
      {
        async tickwork() {
          await agent.act('stop');
          await until(async () => (await agent.status()).state === 'stopped');
          return elapsedMs(() =>
            Promise.all([pushed(({ status }) => status?.state === 'waiting'), agent.act('resume')]),
          );
        },
        async pipe() {
          let child;
          const ms = await elapsedMs(async () => (child = await bare.warm({ confined: true })));
          await child.end();
          return ms;
        },
      },
      { rounds: quick ? 3 : 9 },
    );

    const finding = (work, samples, limit) => ({
      work,
      unit: 'ms',
      samples: samples.tickwork,
      baseline: { name: BASELINE, samples: samples.pipe },
      target: ratioAtMost(limit),
    });
    return [
      finding('A trivial command in the sandbox', commands, 1.15),
      finding('A confined child starts', starts, 1.3),
    ];
  });
