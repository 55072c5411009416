import type { ApiClient, Params } from '../../../shared/api/contract.ts';
import type { Trial } from '../../../shared/api/trials.ts';
import { must } from '../failure.ts';

export async function runToEnd(
  api: ApiClient,
  request: Params<'trials.start'>,
  stopped: Promise<unknown>,
): Promise<Trial> {
  const { agentId } = request;
  let news = Promise.withResolvers<'news'>();
  api.onPushes((pushes) => {
    if (pushes.some((push) => (push.type === 'trial' || push.type === 'agent-removed') && push.agentId === agentId))
      news.resolve('news');
  });
  const trialId = must(await api.call('trials.start', request)).id;
  for (;;) {
    news = Promise.withResolvers();
    const trial = must(await api.call('trials.get', { agentId, trialId }));
    if (trial.endedAt !== null) return trial;
    if ((await Promise.race([stopped, news.promise])) !== 'news')
      return must(await api.call('trials.stop', { agentId, trialId }));
  }
}
