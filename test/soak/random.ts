import { hash } from 'node:crypto';

/** The seed fixes the sequence of faults. Which tick each one strikes still depends on the machine's timing. */
export function seededRandom(seed: string) {
  let draws = 0;
  const next = () => hash('sha256', `${seed} ${draws++}`, 'buffer').readUInt32BE() / 2 ** 32;
  return {
    next,
    between: (least: number, most: number) => least + next() * (most - least),
    pick: <Item>(items: Item[]) => items[Math.floor(next() * items.length)],
  };
}

export type Random = ReturnType<typeof seededRandom>;
