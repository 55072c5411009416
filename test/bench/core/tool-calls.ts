import { calling } from '../../support/scripts.ts';
import { ratio, ratioAtMost, type Row } from '../finding.ts';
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
    const [pipe, asking] = [await bare.warm(), await bare.warm({ asks: true })];
    const through = (child) => async () => {
      const ms = await elapsedMs(() => child.turn('Tick.'));
      checkCalls();
      await child.turn('/clear');
      return ms;
    };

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
        pipe: through(pipe),
        asking: through(asking),
      },
      { rounds: quick ? 12 : 100, warmUp: 3 },
    );
    await Promise.all([pipe.end(), asking.end()]);
    const floor = ratio(samples.asking, samples.pipe);
    const baseline = { name: 'Bare pipe, permissions skipped', samples: samples.pipe };
    return [
      {
        work: `A tick with ${CALLS} allowed tool calls`,
        unit: 'ms',
        samples: samples.tickwork,
        baseline,
        target: ratioAtMost(1.15),
        note: `a bare pipe that asks before each call, and is allowed at once, takes ${floor.toFixed(2)}× the baseline.`,
      },
    ];
  });
