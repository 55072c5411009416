import type { Answer, CheckedParams, MethodName } from '../../../shared/api/contract.ts';
import { fail, type Failure, type Result } from '../../../shared/problem.ts';
import type { AgentRunner } from '../supervisor/agent-runner.ts';
import type { Fleet } from '../supervisor/fleet.ts';
import type { Services } from '../supervisor/services.ts';
import type { Housekeeping } from './housekeeping.ts';
import type { SettingsKeeper } from './settings-keeper.ts';

/** What the API's handlers work on. */
export interface App extends Services {
  fleet: Fleet;
  settingsKeeper: SettingsKeeper;
  /** Null unless this core owns the data folder. */
  supervision: { housekeeping: Housekeeping } | null;
  isClosing: boolean;
}

type Reply<Name extends MethodName> = Result<Answer<Name>> | Promise<Result<Answer<Name>>>;
export type Handler<Name extends MethodName> = (app: App, params: CheckedParams<Name>) => Reply<Name>;
export type Handlers<Names extends MethodName> = { [Name in Names]: Handler<Name> };

/** For a method about one agent. */
export function withAgent<Params extends { agentId: number }, Value>(
  handle: (runner: AgentRunner, params: Params, app: App) => Value,
): (app: App, params: Params) => Value | Failure {
  return (app, params) => {
    const runner = app.fleet.runners.get(params.agentId);
    return runner
      ? handle(runner, params, app)
      : fail('no-such-agent', 'That agent no longer exists.', 'Choose another.');
  };
}

export const NO_SUPERVISOR = fail(
  'no-supervisor',
  'Tickwork is not running.',
  'Open it with `tickwork`, or start `tickwork run`.',
);

/** For a method that needs a supervisor. */
export function supervised<Params, Value>(
  handle: (app: App, params: Params) => Value,
): (app: App, params: Params) => Value | Failure {
  return (app, params) => (app.supervision ? handle(app, params) : NO_SUPERVISOR);
}
