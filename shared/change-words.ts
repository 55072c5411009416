import { type ChangingTurn, NOT_COVERED_REASONS, type NotCovered } from './api/changes.ts';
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

export function listedBriefly(items: string[], limit = 10): string {
  const shown = items.slice(0, limit).map((item) => oneLine(item, MAX_ITEM_LENGTH));
  return items.length > limit ? `${shown.join(', ')} and ${String(items.length - limit)} more` : shown.join(', ');
}
