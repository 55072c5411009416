import { once } from 'node:events';
import { request } from 'node:http';
import { setTimeout as delay } from 'node:timers/promises';
import { fasterBy, ratioAtMost, type Row } from '../finding.ts';
import { interleave } from '../interleave.ts';
import { NO_LIMITS, withRig } from './rig.ts';

const PAYLOAD = '{"action":"opened","number":418}';
/** Lets the last turn's after-effects finish, so that they fall on neither side's sample. */
const SETTLE_MS = 60;

export const wakeLatency: Row = ({ quick }) =>
  withRig(async ({ box, app, bare, tickEnded }) => {
    let reachedAt = 0;
    box.model.script = () => ((reachedAt = performance.now()), 'Done.');
    const untilModel = (work) => async () => {
      await delay(SETTLE_MS);
      box.model.requests.length = 0;
      const startedAt = performance.now();
      await work();
      if (box.model.requests.length !== 1) throw new Error(`${box.model.requests.length} requests for one event.`);
      return reachedAt - startedAt;
    };

    const agent = await app.start({ triggers: [{ webhook: true }], sandbox: true, ...NO_LIMITS });
    await agent.child();
    const { url, token } = await app.call('webhook.get', { agentId: agent.id });
    const post = async () => {
      const sent = request(url, { method: 'POST', headers: { authorization: `Bearer ${token}` } }).end(PAYLOAD);
      (await once(sent, 'response'))[0].resume();
    };
    const pipe = await bare.warm();
    const tickwork = untilModel(() => Promise.all([tickEnded(), post()]));
    const warm = await interleave(
      { tickwork, pipe: untilModel(() => pipe.turn(`${PAYLOAD}\nTick.`)) },
      { rounds: quick ? 15 : 60, warmUp: 10 },
    );
    await pipe.end();
    await agent.act('clear');
    const cold = await interleave({ tickwork, loop: untilModel(() => bare.cold('Tick.')) }, { rounds: quick ? 3 : 12 });

    const row = { work: 'Webhook → request reaches the model', unit: 'ms' };
    return [
      {
        ...row,
        samples: warm.tickwork,
        baseline: { name: 'Bare pipe into a warm `claude`', samples: warm.pipe },
        target: ratioAtMost(1.3),
      },
      {
        ...row,
        samples: cold.tickwork,
        baseline: { name: 'Cold `claude -p`', samples: cold.loop },
        target: fasterBy(20),
      },
    ];
  });
