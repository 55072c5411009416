import type { ReactElement, ReactNode } from 'react';
import type { Commit, NotCovered } from '../../../shared/api/changes.ts';
import { whyNotCovered } from '../../../shared/change-words.ts';
import { counted } from '../../../shared/format.ts';
import { ShowMore, useShownCount } from '../../ui/show-more.tsx';

const SHORT_HASH_LENGTH = 7;
const FIRST_ITEMS = 8;

interface ShortListProps<Item> {
  title: string;
  hint?: string;
  noun: string;
  items: Item[];
  children: (item: Item) => ReactNode;
}

/** A heading over the first few items. Nothing, where there are none. */
export function ShortList<Item>({ title, hint, noun, items, children }: ShortListProps<Item>): ReactElement | null {
  const [shown, showMore] = useShownCount(FIRST_ITEMS);
  if (items.length === 0) return null;
  return (
    <section aria-label={title}>
      <h3 className="font-semibold">{title}</h3>
      {hint !== undefined && <p className="text-sm text-muted">{hint}</p>}
      <ul className="mt-1">
        {items.slice(0, shown).map((item, at) => (
          <li key={at} className="flex min-h-6 items-center gap-2">
            {children(item)}
          </li>
        ))}
      </ul>
      <ShowMore left={items.length - shown} noun={noun} className="-ml-2" onClick={showMore} />
    </section>
  );
}

export function CommitList({ commits, hint }: { commits: Commit[]; hint?: string }): ReactElement {
  return (
    <ShortList title={counted(commits.length, 'commit')} hint={hint} noun="commit" items={commits}>
      {({ hash, subject }) => (
        <>
          <code className="text-sm text-muted">{hash.slice(0, SHORT_HASH_LENGTH)}</code>
          <span className="truncate" title={subject}>
            {subject}
          </span>
        </>
      )}
    </ShortList>
  );
}

export function NotCoveredList({ notCovered }: { notCovered: NotCovered[] }): ReactElement {
  return (
    <ShortList title="Changed, with no copy" hint="An undo leaves these as they are." noun="path" items={notCovered}>
      {(item) => (
        <span className="min-w-0 wrap-anywhere">
          {item.path} <span className="text-sm text-muted">{whyNotCovered(item)}</span>
        </span>
      )}
    </ShortList>
  );
}
