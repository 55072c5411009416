import { once } from 'node:events';
import { request } from 'node:http';
import { fasterBy, ratio, ratioAtMost, type Row } from '../finding.ts';
import { interleave, paced } from '../interleave.ts';
import { startModelApart } from './model-apart.ts';
import { withRig } from './rig.ts';

const PAYLOAD = '{"action":"opened","number":418}';

export const wakeLatency: Row = ({ quick }) =>
  withRig(async ({ box, app, bare, startResumed, tickEnded }) => {
    const agent = await startResumed();
    await using model = await startModelApart(box, []);
    const untilModel = (turn) => async () => (await model.during(turn)).untilRequestMs;
    const { url, token } = await app.call('webhook.get', { agentId: agent.id });
    const post = async () => {
      const sent = request(url, { method: 'POST', headers: { authorization: `Bearer ${token}` } }).end(PAYLOAD);
      (await once(sent, 'response'))[0].resume();
    };
    const [pipe, confined] = [await bare.warm(), await bare.warm({ confined: true })];
    const through = (child) => paced(untilModel(() => child.turn(`${PAYLOAD}\nTick.`)));
    const warm = await interleave(
      {
        tickwork: paced(untilModel(() => Promise.all([tickEnded(), post()]))),
        pipe: through(pipe),
        confined: through(confined),
      },
      { rounds: quick ? 5 : 24, warmUp: 3 },
    );
    await Promise.all([pipe.end(), confined.end()]);
    const { cold } = await interleave({ cold: untilModel(() => bare.cold('Tick.')) }, { rounds: quick ? 1 : 5 });

    const row = { work: 'Webhook → request reaches the model', unit: 'ms', samples: warm.tickwork };
    const note = `a bare pipe with Claude Code's own sandbox takes ${ratio(warm.confined, warm.pipe).toFixed(2)}× the baseline.`;
    return [
      {
        ...row,
        baseline: { name: 'Bare pipe into a warm `claude`', samples: warm.pipe },
        target: ratioAtMost(1.3),
        note,
      },
      { ...row, baseline: { name: 'Cold `claude -p`', samples: cold }, target: fasterBy(20) },
    ];
  });
