import { ratio, ratioAtMost, type Row } from '../finding.ts';
import { interleave } from '../interleave.ts';
import { startModelApart } from './model-apart.ts';
import { pacedCalls } from './paced-calls.ts';
import { withRig } from './rig.ts';

const ECHO = 'mcp__everything__echo';
/** Each differs, or the tick would be stopped for going round in circles. */
const CALLS = Array.from({ length: 20 }, (_, index) => ({ name: ECHO, input: { message: `hello ${index}` } }));

export const toolCalls: Row = ({ quick }) =>
  withRig(async ({ box, bare, startResumed, tickEnded }) => {
    const agent = await startResumed({ tools: { default: 'ask', allow: [ECHO] } });
    await using model = await startModelApart(box, CALLS);
    const [pipe, asking] = [await bare.warm(), await bare.warm({ asks: true, confined: true })];
    const { ofAgent, ofPipe } = pacedCalls({ model, tickEnded }, (result) => result.includes('Echo: hello'));
    const samples = await interleave(
      { tickwork: ofAgent(agent), pipe: ofPipe(pipe), asking: ofPipe(asking) },
      { rounds: quick ? 4 : 21, warmUp: 3 },
    );
    await Promise.all([pipe.end(), asking.end()]);
    const floor = ratio(samples.asking, samples.pipe);
    return [
      {
        work: `A tick with ${CALLS.length} allowed tool calls`,
        unit: 'ms',
        samples: samples.tickwork,
        baseline: { name: 'Bare pipe, permissions skipped', samples: samples.pipe },
        target: ratioAtMost(1.12),
        note: `a bare pipe with Claude Code's own sandbox, that asks before each call and is allowed at once, takes ${floor.toFixed(2)}× the baseline.`,
      },
    ];
  });
