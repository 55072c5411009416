import type { sandboxMethods } from '../../../../shared/api/sandbox.ts';
import { sandboxSchema, withOpening } from '../../../../shared/sandbox/rules.ts';
import { validate } from '../../../../shared/validate.ts';
import type { Fleet } from '../../fleet/fleet.ts';
import { agentFinder, type Handlers } from './handler.ts';

export function sandboxHandlers(fleet: Fleet): Handlers<keyof typeof sandboxMethods> {
  const withAgent = agentFinder(fleet);
  return {
    'sandbox.view': withAgent(({ workplace }) => workplace.viewSandbox()),
    'sandbox.open': withAgent((agent, { opening }) => {
      const sandbox = validate(sandboxSchema, withOpening(agent.definition().sandbox, opening));
      return sandbox.ok ? fleet.redefine(agent, { ...agent.definition(), sandbox: sandbox.value }) : sandbox;
    }),
  };
}
