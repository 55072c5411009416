import { calling } from '../../support/scripts.ts';
import { ratioAtMost, type Row } from '../finding.ts';
import { elapsedMs, interleave } from '../interleave.ts';
import { NO_LIMITS, withRig } from './rig.ts';

const CALLS = 20;
const ECHO = { name: 'mcp__everything__echo', input: { message: 'hello' } };

export const toolCalls: Row = ({ quick }) =>
  withRig(async ({ box, app, bare, tickEnded }) => {
    box.model.script = calling(Array(CALLS).fill(ECHO));
    const checkCalls = () => {
      const { toolResults } = box.model.requests.splice(0).at(-1);
      if (toolResults.filter(({ text }) => text.includes('Echo: hello')).length !== CALLS)
        throw new Error('Not every call ran.');
    };
    const agent = await app.start({ tools: { default: 'ask', allow: [ECHO.name] }, ...NO_LIMITS });
    await agent.child();
    const pipe = await bare.warm();

    const samples = await interleave(
      {
        async tickwork() {
          const wokenAt = Date.now();
          const [{ endedAt }] = await Promise.all([tickEnded(), agent.act('wake')]);
          checkCalls();
          await agent.act('clear');
          while ((await agent.status()).contextTokens > 0) await new Promise((resolve) => setTimeout(resolve, 10));
          return endedAt - wokenAt;
        },
        async pipe() {
          const ms = await elapsedMs(() => pipe.turn('Tick.'));
          checkCalls();
          await pipe.turn('/clear');
          return ms;
        },
      },
      { rounds: quick ? 12 : 100, warmUp: 3 },
    );
    await pipe.end();
    const baseline = { name: 'Bare pipe, permissions skipped', samples: samples.pipe };
    return [
      {
        work: `A tick with ${CALLS} allowed tool calls`,
        unit: 'ms',
        samples: samples.tickwork,
        baseline,
        target: ratioAtMost(1.15),
      },
    ];
  });
