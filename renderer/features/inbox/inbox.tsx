import { type KeyboardEvent, type ReactElement, useEffect, useId, useMemo, useRef } from 'react';
import { counted, formatCount } from '../../../shared/format.ts';
import { useFleet } from '../../state/fleet.ts';
import { useMachines } from '../../state/machines.ts';
import { Badge } from '../../ui/badge.tsx';
import { ErrorBoundary } from '../../ui/error-boundary.tsx';
import { lazily } from '../../ui/lazily.tsx';
import { TONE_TEXT } from '../../ui/tone.ts';
import { useSingleKeys } from '../diff/use-single-keys.ts';
import { type Item, KINDS, listItems } from './items.ts';
import { useChoice } from './use-choice.ts';

// Details bring zod and a reader of terminal colours, which the window's first paint need not wait for.
const ItemDetail = lazily(async () => (await import('./item-detail.tsx')).ItemDetail);

/** Each presses the button of the detail that has it as its `data-key`, and shows it. */
const ANSWER_KEYS = ['a', 'd', 'e', 'm', 'r', 'u', '1', '2', '3', '4'];
const LOOK_KEYS = ['o', 't'];
const KEY_HINTS = [
  ['J K', 'move'],
  ['Enter', 'open'],
  ['Esc', 'back'],
];

/** All that needs the user, one line an item, with the chosen one beside the list. */
export function Inbox(): ReactElement {
  const agents = useFleet((fleet) => fleet.agents);
  const approvals = useFleet((fleet) => fleet.approvals);
  const items = useMemo(() => listItems([...agents.values()], approvals), [agents, approvals]);
  const isWhole = useMachines(({ all }) => all.every(({ state }) => state === 'connected'));
  return items.length > 0 ? (
    <FilledInbox items={items} />
  ) : (
    <p role="status" className="text-muted">
      {isWhole ? 'Nothing needs you.' : 'Nothing needs you on the machines that are connected.'}
    </p>
  );
}

function FilledInbox({ items }: { items: Item[] }): ReactElement {
  const { chosen, choose, isSettled } = useChoice(items);
  const list = useRef<HTMLDivElement>(null);
  const detail = useRef<HTMLDivElement>(null);
  const listId = useId();
  const chosenAt = items.findIndex(({ key }) => key === chosen?.key);

  function move(to: number): void {
    choose(items[to]);
    list.current?.focus();
  }

  function press(key: string, mayBeNow: boolean, { repeat }: { repeat: boolean }): void {
    const button = detail.current?.querySelector<HTMLElement>(`[data-key="${key}"]`);
    if (!button || repeat) return;
    // Nobody answers what they cannot see: the end of a long command, or an inbox that is scrolled away.
    const before = button.getBoundingClientRect().top;
    detail.current?.scrollIntoView({ block: 'nearest' });
    button.scrollIntoView({ block: 'nearest' });
    if (mayBeNow && button.getBoundingClientRect().top === before) button.click();
  }

  useSingleKeys(list, {
    j: () => move(chosenAt + 1),
    k: () => move(chosenAt - 1),
    ...Object.fromEntries(ANSWER_KEYS.map((key) => [key, (event) => press(key, isSettled, event)])),
    ...Object.fromEntries(LOOK_KEYS.map((key) => [key, (event) => press(key, true, event)])),
  });

  function onListKey(event: KeyboardEvent): void {
    const to = { ArrowDown: chosenAt + 1, ArrowUp: chosenAt - 1, Home: 0, End: items.length - 1 }[event.key];
    if (to !== undefined) move(to);
    // Never a button, which a second Enter would press.
    else if (event.key === 'Enter')
      (
        detail.current?.querySelector<HTMLElement>('input') ?? detail.current?.querySelector<HTMLElement>('[data-body]')
      )?.focus();
    else return;
    event.preventDefault();
  }

  // The focus is lost with the detail that held it.
  useEffect(() => {
    if (document.activeElement === document.body) list.current?.focus({ preventScroll: true });
  }, [chosen?.key, chosen?.version]);

  // Only the list scrolls: the page stays where the user has put it.
  useEffect(() => {
    const [box, line] = [list.current, list.current?.children[chosenAt]];
    if (!box || !(line instanceof HTMLElement)) return;
    const lowest = line.offsetTop + line.offsetHeight - box.clientHeight;
    box.scrollTop = Math.max(lowest, Math.min(box.scrollTop, line.offsetTop));
  }, [chosenAt]);

  return (
    <section aria-label="Needs you" className="space-y-2">
      <div className="flex items-center gap-2">
        <h2 className="font-semibold">Needs you</h2>
        <span className="flex-1 text-muted tabular-nums">{counted(items.length, 'item')}</span>
        {KEY_HINTS.map(([keys = '', what]) => (
          <span key={keys} className="ml-2 flex items-center gap-1 text-sm text-muted">
            {keys.split(' ').map((key) => (
              <Badge key={key}>{key}</Badge>
            ))}
            {what}
          </span>
        ))}
      </div>
      <div className="flex h-[clamp(18.25rem,44vh,34rem)] overflow-hidden card">
        <div
          ref={list}
          role="listbox"
          aria-label="What needs you"
          aria-activedescendant={`${listId}-${chosenAt}`}
          tabIndex={0}
          className="group relative w-[44%] shrink-0 overflow-y-auto border-r p-1 outline-none"
          onKeyDown={onListKey}
        >
          {items.map((item, at) => (
            <Line key={item.key} id={`${listId}-${at}`} item={item} isChosen={at === chosenAt} onChoose={choose} />
          ))}
        </div>
        <div
          ref={detail}
          data-settled={isSettled}
          className="flex min-w-0 flex-1 flex-col shows-keys"
          onKeyDown={({ key }) => key === 'Escape' && list.current?.focus()}
        >
          {chosen && (
            <ErrorBoundary key={chosen.key}>
              <ItemDetail item={chosen} />
            </ErrorBoundary>
          )}
        </div>
      </div>
    </section>
  );
}

function Line(props: { id: string; item: Item; isChosen: boolean; onChoose: (item: Item) => void }): ReactElement {
  const { status, kind, text, count } = props.item;
  const { label, tone } = KINDS[kind];
  return (
    <div
      id={props.id}
      role="option"
      aria-selected={props.isChosen}
      className="flex h-7 cursor-default items-center gap-2 rounded-md px-2 -outline-offset-2 outline-accent hover:bg-hover/60 aria-selected:bg-hover group-focus-visible:aria-selected:outline-2"
      onClick={() => props.onChoose(props.item)}
    >
      <span className={`w-22 shrink-0 text-sm font-medium ${TONE_TEXT[tone]}`}>{label}</span>
      <span className="max-w-[35%] shrink-0 truncate font-semibold">{status.name}</span>
      <span className="min-w-0 flex-1 truncate text-muted">{text}</span>
      {count > 1 && <span className="text-sm tabular-nums">×{formatCount(count)}</span>}
    </div>
  );
}
