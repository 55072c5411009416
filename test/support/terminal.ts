import { stripVTControlCharacters } from 'node:util';
import { expect } from 'vitest';
import type { Supervisor } from './supervisor.ts';
import { until } from './until.ts';

/** A person at an agent's terminal, through the API. */
export function terminalOf({ call }: Supervisor, agentId: number) {
  const status = () => call('terminal.status', { agentId });
  const type = (text: string) => call('terminal.write', { agentId, text });
  // Blank cells come as a move of the cursor.
  const screen = async () =>
    stripVTControlCharacters((await call('terminal.read', { agentId }))?.text.replaceAll(/\p{Cc}\[\d+C/gu, ' ') ?? '');
  const shows = (text: string | RegExp) => expect.poll(screen, { timeout: 60_000, interval: 50 }).toMatch(text);
  const reaches = (phase: string) => until(async () => (await status()).phase === phase);
  return {
    status,
    type,
    screen,
    shows,
    reaches,
    async open() {
      await call('terminal.open', { agentId });
      await shows('for shortcuts');
    },
    /** Enter goes apart from the text, or the CLI would take both for a paste. */
    async send(text: string) {
      await type(text);
      await shows(new RegExp(`❯\\s${text}`));
      await type('\r');
    },
  };
}
