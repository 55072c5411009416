import type { EntryItem, QuietItem, TimelineItem } from '../api/timeline.ts';
import type { Approval } from '../approval.ts';
import type { Entry } from '../ledger.ts';
import { type CallStep, type LoneEvent, type Step, stepsOf } from './steps.ts';
import { type Task, taskListsOf } from './tasks.ts';

export type Density = 'outcomes' | 'steps' | 'everything';

export interface View {
  density: Density;
  /** The keys of the rows that the reader has opened or closed, against what the density does. */
  toggled: ReadonlySet<string>;
  approvals: readonly Approval[];
  /** The entry for which the model is writing now. */
  liveEntryId: number | null;
}

type CardBody =
  | { type: 'head'; entry: Entry; isOpen: boolean }
  | { type: 'earlier'; beforeSeq: number }
  | { type: 'later'; afterSeq: number }
  | ({
      type: 'call';
      depth: number;
      isOpen: boolean;
      stepCount: number;
      isTurnOver: boolean;
      hasLaterEvents: boolean;
      tasks?: Task[];
    } & Omit<CallStep, 'children'>)
  | { type: 'event'; depth: number; isOpen: boolean; event: LoneEvent }
  | { type: 'live' }
  | { type: 'approval'; approval: Approval }
  | { type: 'ending'; entry: Entry };

type Keyed<Body> = Body & { key: string };

/** A turn is one card to the eye, and a row for each step to the list, so that a long turn is virtualised too. */
export type CardRow = Keyed<CardBody> & { entryId: number; isLast: boolean; needsUser: boolean };
export type Row =
  | CardRow
  | Keyed<{ type: 'quiet'; entryId: number; item: QuietItem; isOpen: boolean }>
  /** A note, or a tick that never reached the model. */
  | Keyed<{ type: 'line'; entryId: number; entry: Entry }>;
export type RowOf<Type extends Row['type']> = Extract<Row, { type: Type }>;

/** Of use in finding a fault, and noise otherwise. */
const FINE_PRINT = new Set<LoneEvent['type']>(['init', 'result', 'unknown']);
const TROUBLE = new Set<Entry['outcome']>(['failed', 'interrupted', 'blocked']);

export function rowsOf(item: TimelineItem, view: View): Row[] {
  if (item.type === 'quiet') {
    const key = `quiet-${String(item.firstId)}`;
    return [{ type: 'quiet', key, entryId: item.firstId, item, isOpen: view.toggled.has(key) }];
  }
  const { entry, events } = item;
  const isUnrun = (entry.outcome === 'missed' || entry.outcome === 'skipped') && events.length === 0;
  if (entry.kind === 'note' || isUnrun) return [{ type: 'line', key: headKey(entry), entryId: entry.id, entry }];

  const approvals = view.approvals.filter(({ entryId }) => entryId === entry.id);
  const bodies = cardBodies(item, view, approvals);
  const needsUser = approvals.some(({ expired }) => !expired);
  return bodies.map((body, index) => ({ ...body, entryId: entry.id, isLast: index === bodies.length - 1, needsUser }));
}

function headKey(entry: Entry): string {
  return `entry-${String(entry.id)}`;
}

function cardBodies(
  { entry, events, hasEarlierEvents, hasLaterEvents = false }: EntryItem,
  view: View,
  approvals: Approval[],
): Keyed<CardBody>[] {
  const key = headKey(entry);
  const isOpen = (view.density !== 'outcomes') !== view.toggled.has(key);
  const bodies: Keyed<CardBody>[] = [{ type: 'head', key, entry, isOpen }];
  if (isOpen) {
    if (hasEarlierEvents && events[0])
      bodies.push({ type: 'earlier', key: `${key}-earlier`, beforeSeq: events[0].seq });
    // A call that waits for a person is shown once, as its question.
    const asking = new Set(approvals.filter(({ expired }) => !expired).map(({ callId }) => callId));
    bodies.push(
      ...stepBodies(stepsOf(events), 0, { ...view, asking, isTurnOver: entry.endedAt !== null, hasLaterEvents }),
    );
    const afterSeq = events.at(-1)?.seq ?? 0;
    if (hasLaterEvents) bodies.push({ type: 'later', key: `later-${String(afterSeq)}`, afterSeq });
    else if (view.liveEntryId === entry.id) bodies.push({ type: 'live', key: `${key}-live` });
  }
  for (const approval of approvals) bodies.push({ type: 'approval', key: `approval-${approval.id}`, approval });
  const tellsEnding = TROUBLE.has(entry.outcome) || (isOpen && view.density === 'everything');
  if (entry.endedAt !== null && tellsEnding) bodies.push({ type: 'ending', key: `${key}-ending`, entry });
  return bodies;
}

function stepBodies(
  steps: Step[],
  depth: number,
  view: View & { asking: Set<string>; isTurnOver: boolean; hasLaterEvents: boolean },
): Keyed<CardBody>[] {
  const showsAll = view.density === 'everything';
  const taskLists = taskListsOf(steps);
  const tasksAfter = (step?: Step): Task[] | undefined =>
    step && 'call' in step ? taskLists.get(step.call.id) : undefined;
  return steps.flatMap((step, index): Keyed<CardBody>[] => {
    const key = stepKey(step);
    const isOpen = showsAll !== view.toggled.has(key);
    if (!('call' in step)) {
      return showsAll || isOpen || !FINE_PRINT.has(step.type)
        ? [{ type: 'event', key, depth, isOpen, event: step }]
        : [];
    }
    if (view.asking.has(step.call.id)) return [];
    // A run of changes to the task list is drawn once, as the list that it left.
    const isOvertaken = tasksAfter(step) !== undefined && tasksAfter(steps[index + 1]) !== undefined;
    if (isOvertaken && !showsAll && !isOpen) return [];
    const tasks = isOvertaken ? undefined : tasksAfter(step);
    const { call, result, decision, task, children } = step;
    const turn = { isTurnOver: view.isTurnOver, hasLaterEvents: view.hasLaterEvents };
    return [
      { type: 'call', key, depth, isOpen, stepCount: children.length, ...turn, call, result, decision, task, tasks },
      ...(isOpen ? stepBodies(children, depth + 1, view) : []),
    ];
  });
}

function stepKey(step: Step): string {
  return `event-${String('call' in step ? step.call.seq : step.seq)}`;
}

/** The keys to toggle so that an event shows: its card's, those of the subagents around it, and last its own row's. */
export function keysToReveal(item: EntryItem, seq: number, density: Density): { toggle: string[]; rowKey?: string } {
  const path = pathTo(stepsOf(item.events), seq).map(stepKey);
  const toggle = { outcomes: [headKey(item.entry), ...path], steps: path, everything: [] }[density];
  return { toggle, rowKey: path.at(-1) };
}

function pathTo(steps: Step[], seq: number): Step[] {
  for (const step of steps) {
    const own = 'call' in step ? [step.call, step.result, step.decision, step.task] : [step];
    if (own.some((event) => event?.seq === seq)) return [step];
    const below = 'call' in step ? pathTo(step.children, seq) : [];
    if (below.length > 0) return [step, ...below];
  }
  return [];
}

/** How far the rows that both lists have moved down. A virtual list needs it to keep its place. */
export function shiftBetween(before: readonly Row[], after: readonly Row[]): number {
  if (before[0]?.key === after[0]?.key) return 0;
  const places = new Map(after.map(({ key }, index) => [key, index]));
  for (const [index, { key }] of before.entries()) {
    const place = places.get(key);
    if (place !== undefined) return place - index;
  }
  return 0;
}
