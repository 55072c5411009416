import type { Answer, CheckedParams, MethodName } from '../../../../shared/api/contract.ts';
import { fail, type Failure, type Result } from '../../../../shared/problem.ts';
import type { RunningAgent } from '../../agent/running-agent.ts';
import type { Fleet } from '../../fleet/fleet.ts';

type Reply<Name extends MethodName> = Result<Answer<Name>> | Promise<Result<Answer<Name>>>;
/** `withdrawn` is given for a call made `whileConnected`. */
export type Handlers<Names extends MethodName> = {
  [Name in Names]: (params: CheckedParams<Name>, withdrawn?: AbortSignal) => Reply<Name>;
};

/** For a method about one agent. Its answer is shown as that agent's journal shows things. */
export type WithAgent = <Params extends { agentId: number }, Value extends Result<unknown>>(
  handle: (agent: RunningAgent, params: Params, withdrawn?: AbortSignal) => Value | Promise<Value>,
) => (params: Params, withdrawn?: AbortSignal) => Promise<Value | Failure>;

export const NO_SUCH_AGENT = fail('no-such-agent', 'That agent no longer exists.', 'Choose another.');

const NO_SUPERVISOR = fail(
  'no-supervisor',
  'Tickwork is not running.',
  'Open it with `tickwork`, or start `tickwork run`.',
);

export function agentFinder(fleet: Pick<Fleet, 'get'>): WithAgent {
  return (handle) => async (params, withdrawn) => {
    const agent = fleet.get(params.agentId);
    return agent ? agent.journal.shown(await handle(agent, params, withdrawn)) : NO_SUCH_AGENT;
  };
}

/** For a method that only the owner of the data folder can answer. */
export function supervised<Params, Value>(
  isOwner: boolean,
  handle: (params: Params, withdrawn?: AbortSignal) => Value,
): (params: Params, withdrawn?: AbortSignal) => Value | Failure {
  return isOwner ? handle : () => NO_SUPERVISOR;
}
