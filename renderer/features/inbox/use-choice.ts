import { useEffect, useState } from 'react';
import type { Item } from './items.ts';

/** Longer than it takes to stop a finger that is already on its way. */
const SETTLE_MS = 600;

interface Choice {
  chosen: Item | undefined;
  choose: (item: Item | undefined) => void;
  /** False just after an item has arrived, or another has come into view unasked. Nothing may be answered then. */
  isSettled: boolean;
}

interface Seen {
  items: Item[];
  chosen: Item | undefined;
  surprises: number;
}

/** The choice stays with its item as others come and go. When that one goes, it passes to the next. */
export function useChoice(items: Item[]): Choice {
  const [seen, setSeen] = useState<Seen>({ items, chosen: items[0], surprises: 0 });
  const [settledAfter, setSettledAfter] = useState(-1);
  const now = seen.items === items ? seen : follow(seen, items);
  if (now !== seen) setSeen(now);

  const { chosen, surprises } = now;
  useEffect(() => {
    const timer = setTimeout(() => setSettledAfter(surprises), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [surprises]);

  return {
    chosen,
    choose: (item) => item && setSeen((before) => ({ ...before, chosen: item })),
    isSettled: settledAfter === surprises,
  };
}

function follow(before: Seen, items: Item[]): Seen {
  const byKey = new Map(items.map((item) => [item.key, item]));
  const wasAt = before.items.findIndex(({ key }) => key === before.chosen?.key);
  const heir = before.items.slice(Math.max(0, wasAt)).find(({ key }) => byKey.has(key));
  const chosen = heir ? byKey.get(heir.key) : items[0];
  const known = new Set(before.items.map(({ key }) => key));
  const isSurprise =
    chosen?.key !== before.chosen?.key ||
    chosen?.version !== before.chosen?.version ||
    items.some(({ key }) => !known.has(key));
  return { items, chosen, surprises: before.surprises + Number(isSurprise) };
}
