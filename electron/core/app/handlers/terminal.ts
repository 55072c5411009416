import type { terminalMethods } from '../../../../shared/api/terminal.ts';
import { ok } from '../../../../shared/problem.ts';
import { type Handlers, supervised, withAgent } from '../app.ts';

export const terminalHandlers: Handlers<keyof typeof terminalMethods> = {
  'terminal.status': withAgent(({ parts }) => ok(parts.takeOver.status())),

  'terminal.open': supervised(
    withAgent(({ parts }, { signIn }) => {
      parts.takeOver.begin(signIn);
      return ok(null);
    }),
  ),

  'terminal.close': withAgent(async ({ parts }) => {
    await parts.takeOver.end();
    return ok(null);
  }),

  'terminal.read': withAgent(({ parts }) => ok(parts.takeOver.terminal?.screen.read() ?? null)),

  'terminal.write': withAgent(({ parts }, { text }) => {
    parts.takeOver.terminal?.pty.write(text);
    return ok(null);
  }),

  'terminal.resize': withAgent(({ parts }, { columns, rows }) => {
    parts.takeOver.terminal?.screen.resize(columns, rows);
    parts.takeOver.terminal?.pty.resize(columns, rows);
    return ok(null);
  }),
};
