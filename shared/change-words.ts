import { ANY_HOST, type ChangingTurn, NOT_COVERED_REASONS, type NotCovered, type UndoReport } from './api/changes.ts';
import { counted, oneLine } from './format.ts';
import { turnName } from './timeline/turn-name.ts';

const MAX_ITEM_LENGTH = 200;

/** `tick 3`, or `tick 3 and 2 later turns`. */
export function namedTurns([first, ...later]: ChangingTurn[]): string {
  const name =
    first?.kind === 'tick'
      ? turnName(first).toLowerCase()
      : `a ${first?.kind === 'message' ? 'message' : 'background turn'}`;
  return later.length === 0 ? name : `${name} and ${counted(later.length, 'later turn')}`;
}

export function whyNotCovered({ reason, isGone }: NotCovered): string {
  return isGone ? `deleted, and ${NOT_COVERED_REASONS[reason]}` : NOT_COVERED_REASONS[reason];
}

/** A line for each thing that an undo cannot take back. */
export function describeReach({ mcpCalls, hosts, openHosts }: UndoReport['beyondReach']): string[] {
  const unseen = openHosts.includes(ANY_HOST)
    ? 'Whatever commands with no sandbox did outside the folder, or sent to any host'
    : `Whatever its commands may have sent to ${listedBriefly(openHosts)}`;
  return [
    ...mcpCalls.map(({ server, name, count }) => `${counted(count, 'call')} of ${name}, on ${server}`),
    ...hosts.map((host) => `Whatever was sent to ${host}`),
    ...(openHosts.length > 0 ? [unseen] : []),
  ];
}

export function listedBriefly(items: string[], limit = 10): string {
  const shown = items.slice(0, limit).map((item) => oneLine(item, MAX_ITEM_LENGTH));
  return items.length > limit ? `${shown.join(', ')} and ${String(items.length - limit)} more` : shown.join(', ');
}
