import { create } from 'zustand';
import type { SearchCursor, SearchHit } from '../../shared/api/search.ts';
import { HERE, machineOf } from '../../shared/machines.ts';
import type { Problem } from '../../shared/problem.ts';
import { callOn } from './api.ts';
import { otherMachines, useMachines } from './machines.ts';

interface Search {
  text: string;
  agentId: number | undefined;
  hits: SearchHit[];
  /** Whether the search can go on. Undefined before its first page, and null after its last. */
  next: 'more' | null | undefined;
  reachedAt: number | null;
  isRunning: boolean;
  problem: Problem | null;
}

/** About two screens. */
const HITS_AT_A_TIME = 40;

/** Kept while the reader visits a hit, so that the list is there to come back to. */
export const useSearch = create<Search>(() => ({
  text: '',
  agentId: undefined,
  hits: [],
  next: null,
  reachedAt: null,
  isRunning: false,
  problem: null,
}));

let currentRun = 0;
/** Where the search goes on, for each machine that has history left. */
let places = new Map<number, { cursor: SearchCursor | undefined; reachedAt: number | null }>();

export function search(changes: Partial<Pick<Search, 'text' | 'agentId'>>): void {
  currentRun += 1;
  useSearch.setState({ ...changes, isRunning: false, next: undefined, reachedAt: null, problem: null });
  if (useSearch.getState().text.trim() === '') useSearch.setState({ hits: [], next: null });
  else void searchOn();
}

/** Each machine at its own pace, so that a slow one holds up no other's hits. */
export async function searchOn(): Promise<void> {
  const run = ++currentRun;
  const { agentId, next } = useSearch.getState();
  if (next === undefined) {
    const connected = otherMachines(useMachines.getState()).filter(({ state }) => state === 'connected');
    const machines = agentId === undefined ? [HERE, ...connected.map(({ number }) => number)] : [machineOf(agentId)];
    places = new Map(machines.map((machine) => [machine, { cursor: undefined, reachedAt: null }]));
  }
  useSearch.setState({ isRunning: true });
  await Promise.all([...places.keys()].map((machine) => searchMachine(machine, run)));
  if (run === currentRun) useSearch.setState({ isRunning: false });
}

async function searchMachine(machine: number, run: number): Promise<void> {
  const { text, agentId } = useSearch.getState();
  for (let wanted = HITS_AT_A_TIME; wanted > 0 && places.has(machine);) {
    const cursor = places.get(machine)?.cursor;
    const page = await callOn(machine, 'search.page', { text, agentId, cursor, limit: wanted });
    if (run !== currentRun) return;
    const { hits: found, next, reachedAt } = page.ok ? page.value : { hits: [], next: null, reachedAt: null };
    if (next) places.set(machine, { cursor: next, reachedAt });
    else places.delete(machine);
    const reaches = [...places.values()].flatMap((place) => place.reachedAt ?? []);
    useSearch.setState((before) => {
      // The hits of the text before stay until now, so that the list does not blink at each key.
      const hits = [...(before.next === undefined ? [] : before.hits), ...found];
      const spansMachines = new Set(hits.map((hit) => machineOf(hit.agentId))).size > 1;
      return {
        hits: spansMachines ? hits.sort((a, b) => b.at - a.at) : hits,
        next: places.size > 0 ? 'more' : null,
        reachedAt: reaches.length > 0 ? Math.max(...reaches) : null,
        problem: page.ok ? before.problem : page.problem,
      };
    });
    wanted -= found.length;
  }
}

export function stopSearch(): void {
  currentRun += 1;
  // Before its first page, the hits are still those of the text before.
  useSearch.setState(({ hits, next }) => ({ isRunning: false, hits: next === undefined ? [] : hits }));
}
