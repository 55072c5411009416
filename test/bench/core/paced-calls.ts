import { until } from '../../support/until.ts';
import { elapsedMs, paced } from '../interleave.ts';

/** Times turns of calls, each in a cleared conversation. `ran` tells by its result whether a call really ran. */
export function pacedCalls({ model, tickEnded }, ran: (result: string) => boolean) {
  const measure = (turn, clear) =>
    paced(async () => {
      let ms = 0;
      const { results } = await model.during(async () => (ms = await elapsedMs(turn)));
      if (!results.every(ran)) throw new Error(`Not every call ran: ${results.join(' | ')}`);
      await clear();
      return ms;
    });
  return {
    ofAgent: (agent) =>
      measure(
        () => Promise.all([tickEnded(), agent.act('wake')]),
        async () => {
          await agent.act('clear');
          await until(async () => !(await agent.status()).contextTokens);
        },
      ),
    ofPipe: (pipe) =>
      measure(
        () => pipe.turn('Tick.'),
        () => pipe.turn('/clear'),
      ),
  };
}
