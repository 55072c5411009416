import { oneLine } from '../../../../shared/format.ts';
import { totalTokens } from '../../../../shared/ledger.ts';
import type { TurnFault, TurnResult } from '../../interfaces/child-messages.ts';
import { judgeTurn } from '../lifecycle/verdict.ts';
import type { CostMeter } from './cost-meter.ts';
import type { OpenTurn } from './open-turn.ts';
import type { Turns } from './turns.ts';

const REASON_LENGTH = 500;

/** Charges a result to the turn that it ends. Null unless that is the turn which Tickwork sent. */
export function recordResult(
  result: TurnResult,
  turns: Turns,
  meter: CostMeter | null,
): { fault: TurnFault | null } | null {
  const { own } = turns;
  const isOwn = own !== null && result.uuids.includes(own.uuid);
  const isWorthARow = totalTokens(result.spend.tokens) > 0 || result.fault !== null;
  const turn = isOwn ? own.turn : isWorthARow ? turns.openBackground() : turns.background;
  meter?.settle(result, (spend) => turns.charge(turn ?? turns.openBackground(), spend));
  if (turn && result.endedByHook) turn.setback = 'A hook ended the turn before any work was done';
  if (turn) appendClosingEvents(turns, turn, result);

  // A background task that reported into our own turn brings no result of its own.
  if (turns.background && (!isOwn || turns.allowances.ofModelTasks().length === 0)) {
    turns.closeBackground(judgeTurn({ fault: isOwn ? null : result.fault, did: turns.background.did() }, null));
  }
  turns.allowances.mainThreadEnded();
  return isOwn ? { fault: result.fault ?? (turn && faultOfUnheardPrompt(turn, result)) } : null;
}

/** For a turn that was taken back before it began, or whose result was a line too long to read. */
export function faultOfMissingResult(wasCancelled: boolean): TurnFault {
  return wasCancelled
    ? { code: 'aborted', message: 'Interrupted' }
    : { code: 'error', message: 'claude gave no readable result' };
}

function appendClosingEvents(turns: Turns, turn: OpenTurn, { fault, text, isLocal, exitReason }: TurnResult): void {
  if (isLocal && text !== '' && !turn.hasText) turns.append(turn, { type: 'text', text });
  turns.append(turn, { type: 'result', exitReason, isError: fault !== null, ...(fault && { error: fault.message }) });
  turns.summarise(turn, text);
}

/** The CLI calls it a success when a hook blocks the prompt, or when the prompt is a command that it cannot run. */
export function faultOfUnheardPrompt({ entry, usedModel }: OpenTurn, result: TurnResult): TurnFault | null {
  const { text, command, changesHistory } = result;
  // A person may well mean to send a command.
  if (entry.kind !== 'tick' && command !== null) return null;
  if (usedModel && !changesHistory) return null;
  const cause = command === null ? text : `Claude Code took all of it for its command /${command}. ${text}`;
  return { code: 'no-model-call', message: oneLine(`The prompt never reached the model. ${cause}`, REASON_LENGTH) };
}
