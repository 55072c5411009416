import type { terminalMethods } from '../../../../shared/api/terminal.ts';
import { ok } from '../../../../shared/problem.ts';
import type { Fleet } from '../../fleet/fleet.ts';
import { agentFinder, type Handlers, supervised } from './handler.ts';

export function terminalHandlers(fleet: Fleet, isOwner: boolean): Handlers<keyof typeof terminalMethods> {
  const withAgent = agentFinder(fleet);
  return {
    'terminal.status': withAgent(({ takeOver }) => ok(takeOver.status())),
    'terminal.open': supervised(
      isOwner,
      withAgent(({ takeOver }, { signIn }) => {
        takeOver.begin(signIn);
        return ok(null);
      }),
    ),
    'terminal.close': withAgent(async ({ takeOver }) => {
      await takeOver.end();
      return ok(null);
    }),
    'terminal.read': withAgent(({ takeOver: { terminal } }) => ok(terminal?.screen.read() ?? null)),
    'terminal.write': withAgent(({ takeOver: { terminal } }, { text }) => {
      terminal?.pty.write(text);
      return ok(null);
    }),
    'terminal.resize': withAgent(({ takeOver: { terminal } }, { columns, rows }) => {
      terminal?.screen.resize(columns, rows);
      terminal?.pty.resize(columns, rows);
      return ok(null);
    }),
  };
}
