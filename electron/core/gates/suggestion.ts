import { isDeepStrictEqual } from 'node:util';
import { type Gate, gateSchema } from '../../../shared/agent/gate.ts';
import type { GateSuggestion } from '../../../shared/api/triggers.ts';
import type { EventBody, EventOf } from '../../../shared/events.ts';
import { mcpToolPrefix, OWN_SERVER } from '../../../shared/mcp/tool-name.ts';
import { TOOL_SEARCH } from '../../../shared/scope/built-in-catalogue.ts';
import { isEmptyResult } from './run-gate.ts';

export interface IdleTick {
  costUsd: number;
  events: EventBody[];
}

interface Look {
  tool: string;
  input: Record<string, unknown>;
  result: string;
}

/** Fewer could be chance. */
const LEAST_IDLE_TICKS = 3;

/** Given the latest idle ticks, newest first, finds the one call that they keep making. */
export function suggestGate(ticks: Iterable<IdleTick>, platform = process.platform): GateSuggestion | null {
  let first: Look | undefined;
  let idleTicks = 0;
  let savedUsd = 0;
  for (const { costUsd, events } of ticks) {
    const look = onlyLook(events);
    first ??= look ?? undefined;
    // A result that differs each time would pass any gate, which then saves nothing.
    if (look === null || !isDeepStrictEqual(look, first)) break;
    idleTicks += 1;
    savedUsd += costUsd;
  }
  // There a gate's shell is cmd.exe, which would not understand the command.
  if (platform === 'win32' && first?.tool === 'Bash') return null;
  const gate = first && idleTicks >= LEAST_IDLE_TICKS ? gateFor(first) : null;
  return gate && { gate, idleTicks, savedUsd };
}

function onlyLook(events: EventBody[]): Look | null {
  const [call, ...others] = events.filter(
    (event): event is EventOf<'tool-call'> =>
      event.type === 'tool-call' && event.tool !== TOOL_SEARCH && !event.tool.startsWith(mcpToolPrefix(OWN_SERVER)),
  );
  if (call === undefined || others.length > 0) return null;
  const result = events.find(
    (event): event is EventOf<'tool-result'> => event.type === 'tool-result' && event.id === call.id,
  );
  if (result === undefined || result.isError) return null;
  // The model words a command's description anew each time.
  const input = call.tool === 'Bash' ? { command: call.input.command } : call.input;
  return { tool: call.tool, input, result: result.text };
}

function gateFor({ tool, input, result }: Look): Gate | null {
  if (tool === 'Bash') return gateSchema.safeParse({ ...input, changed: true }).data ?? null;
  return (
    gateSchema.safeParse({ tool, arguments: input, ...(!isEmptyResult(result) && { changed: true }) }).data ?? null
  );
}
