import { z } from 'zod';
import type { Problem } from '../problem.ts';
import { agentParams, answering } from './method.ts';

export const SCROLLBACK_LINES = 5000;
/** More than a 4K screen has room for. */
const MAX_CELLS_A_SIDE = 2000;
const MAX_TYPED_CHARACTERS = 1024 * 1024;

export interface TakeOverStatus {
  /** `waiting` lasts until the running tick has ended and the agent's own process has gone. */
  phase: 'none' | 'waiting' | 'open';
  /** The MCP server that the terminal was opened to sign in to. */
  signIn: string | null;
  /** Why the last terminal did not open, or ended badly. */
  problem: Problem | null;
}

export interface TerminalScreen {
  /** Draws the screen and its scrollback in a new terminal of this size. */
  text: string;
  columns: number;
  rows: number;
  /** `terminal` pushes from this offset on come after it. */
  offset: number;
}

const cells = z.int().min(1).max(MAX_CELLS_A_SIDE);

/** An agent's conversation in the interactive `claude`. Its output reaches clients that watch the agent's `raw`. */
export const terminalMethods = {
  'terminal.status': answering<TakeOverStatus>()(agentParams),
  /** Returns at once. The push `take-over` tells how it goes. */
  'terminal.open': answering<null>()(agentParams.extend({ signIn: z.string().nullable().default(null) })),
  /** Hands the conversation back, and returns once the terminal's processes are gone. */
  'terminal.close': answering<null>()(agentParams),
  /** Null where no terminal is open. Typing and resizing then do nothing. */
  'terminal.read': answering<TerminalScreen | null>()(agentParams),
  'terminal.write': answering<null>()(
    agentParams.extend({ text: z.string().max(MAX_TYPED_CHARACTERS, 'is larger than the limit of 1 MB') }),
  ),
  'terminal.resize': answering<null>()(agentParams.extend({ columns: cells, rows: cells })),
};
