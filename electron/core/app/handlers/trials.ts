import type { trialMethods } from '../../../../shared/api/trials.ts';
import { ok, type Result } from '../../../../shared/problem.ts';
import type { Fleet } from '../../fleet/fleet.ts';
import type { Trials } from '../../trials/trials.ts';
import { type Handlers, NO_SUCH_AGENT, supervised } from './handler.ts';

export function trialHandlers(fleet: Pick<Fleet, 'get'>, isOwner: boolean): Handlers<keyof typeof trialMethods> {
  const withTrials =
    <Params extends { agentId: number }, Value>(
      handle: (trials: Trials, params: Params) => Result<Value> | Promise<Result<Value>>,
    ) =>
    (params: Params): Result<Value> | Promise<Result<Value>> => {
      const trials = fleet.get(params.agentId)?.trials;
      return trials ? handle(trials, params) : NO_SUCH_AGENT;
    };
  return {
    'trials.candidates': withTrials(async ({ ticks }, { limit }) => ok(await ticks.candidates(limit))),
    'trials.plan': withTrials((trials, choice) => trials.plan(choice)),
    'trials.start': supervised(
      isOwner,
      withTrials((trials, request) => trials.start(request)),
    ),
    'trials.stop': withTrials((trials, { trialId }) => trials.stop(trialId)),
    'trials.list': withTrials(({ results }) => ok(results.list())),
    'trials.get': withTrials(({ results }, { trialId }) => results.get(trialId)),
    'trials.timeline': withTrials(({ results }, cell) => results.timeline(cell)),
    'trials.changes': withTrials(({ results }, cell) => results.changes(cell)),
    'trials.file': withTrials(({ results }, { path, ...cell }) => results.file(cell, path)),
    'pins.set': withTrials(({ ticks }, { tickId, isPinned }) => ticks.pin(tickId, isPinned)),
  };
}
