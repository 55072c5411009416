import { once } from 'node:events';
import { request } from 'node:http';
import { fasterBy, ratioAtMost, type Row } from '../finding.ts';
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
    const pipe = await bare.warm();
    const warm = await interleave(
      {
        tickwork: paced(untilModel(() => Promise.all([tickEnded(), post()]))),
        pipe: paced(untilModel(() => pipe.turn(`${PAYLOAD}\nTick.`))),
      },
      { rounds: quick ? 5 : 24, warmUp: 3 },
    );
    await pipe.end();
    const { cold } = await interleave({ cold: untilModel(() => bare.cold('Tick.')) }, { rounds: quick ? 1 : 5 });

    const row = { work: 'Webhook → request reaches the model', unit: 'ms', samples: warm.tickwork };
    return [
      { ...row, baseline: { name: 'Bare pipe into a warm `claude`', samples: warm.pipe }, target: ratioAtMost(1.3) },
      { ...row, baseline: { name: 'Cold `claude -p`', samples: cold }, target: fasterBy(20) },
    ];
  });
