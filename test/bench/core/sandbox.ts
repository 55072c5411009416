import { bash, calling } from '../../support/scripts.ts';
import { until } from '../../support/until.ts';
import { ratioAtMost, type Row } from '../finding.ts';
import { elapsedMs, interleave } from '../interleave.ts';
import { NO_LIMITS, withRig } from './rig.ts';

const CALLS = 10;
const BASELINE = "Claude Code's own sandbox";

export const sandbox: Row = ({ quick }) =>
  withRig(async ({ box, app, bare, pushed, tickEnded }) => {
    box.model.script = calling(Array(CALLS).fill(bash('printenv SANDBOX_RUNTIME')));
    const checkCalls = () => {
      const { toolResults } = box.model.requests.splice(0).at(-1);
      if (toolResults.filter(({ text }) => text.startsWith('1')).length !== CALLS)
        throw new Error('Not every command ran in a sandbox.');
    };
    const agent = await app.start({ sandbox: true, snapshots: false, ...NO_LIMITS });
    await agent.child();
    const pipe = await bare.warm({ confined: true });

    const commands = await interleave(
      {
        async tickwork() {
          const wokenAt = Date.now();
          const [{ endedAt }] = await Promise.all([tickEnded(), agent.act('wake')]);
          checkCalls();
          await agent.act('clear');
          while ((await agent.status()).contextTokens > 0) await new Promise((resolve) => setTimeout(resolve, 10));
          return (endedAt - wokenAt) / CALLS;
        },
        async pipe() {
          const ms = await elapsedMs(() => pipe.turn('Tick.'));
          checkCalls();
          await pipe.turn('/clear');
          return ms / CALLS;
        },
      },
      { rounds: quick ? 5 : 30, warmUp: 2 },
    );
    await pipe.end();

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
      { rounds: quick ? 3 : 11 },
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
