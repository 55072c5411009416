import type { Answer, MethodName } from '../../../shared/api/contract.ts';
import type { Push } from '../../../shared/api/push.ts';
import { HERE, IDS_PER_MACHINE, machineOf, nameOnMachine } from '../../../shared/machines.ts';
import { isRecord, splitTextId } from './shape.ts';

export type Merge<Value> = (own: Value, other: Value, machine: string) => Value;

/**
 * - `all`: to every machine, for its effect. This one's answer is given.
 * - `router`: the router answers from what it has been told.
 * - A function: to every machine, and it adds another machine's answer to those before.
 */
type Route<Name extends MethodName> = 'all' | 'router' | Merge<Answer<Name>>;

function joinSpans<Item>(own: Item[][], other: Item[][]): Item[][] {
  return own.map((span, index) => [...span, ...(other[index] ?? [])]);
}

/** The methods that span all machines. Any other goes to the one machine that `address` finds. */
export const ROUTES: { [Name in MethodName]?: Route<Name> } = {
  watch: 'router',
  'agents.list': 'router',
  'approvals.list': 'router',
  'report.dismiss': 'all',
  'report.looked': (own, other) => ({ hasUnread: own.hasUnread || other.hasUnread }),
  'report.read': (own, other, machine) => {
    if (!other.isOpen) return own;
    const agents = other.agents.map((agent) => ({ ...agent, name: nameOnMachine(agent.name, machine) }));
    if (!own.isOpen) return { ...other, agents };
    return { ...own, since: Math.min(own.since, other.since), agents: [...own.agents, ...agents] };
  },
  'fleet.memory': (own, other) => [...own, ...other],
  'spending.totals': joinSpans,
  'fleet.overview': (own, other) => ({
    ticks: {
      worked: own.ticks.worked + other.ticks.worked,
      failed: own.ticks.failed + other.ticks.failed,
      gated: own.ticks.gated + other.ticks.gated,
    },
    spending: joinSpans(own.spending, other.spending),
    lastWork: [...own.lastWork, ...other.lastWork],
  }),
};

/** Another machine may tell of its agents and their approvals. Its settings and limits are not this computer's. */
export function isPassedOn(push: Push): boolean {
  return 'agentId' in push || 'entry' in push || push.type === 'agent' || push.type === 'approvals';
}

/** These hold JSON that a person wrote, in which no number is an id of ours. */
const FREE_FORM_KEYS = ['changes', 'gate', 'definition'];

/**
 * The machine that a call is for, and its parameters as that machine knows them. That is its agent's, else the one
 * that the caller names, else that of another id in it, else this one.
 */
export function address(given: Record<string, unknown>): { machine: number; params: Record<string, unknown> } {
  const { machine: named, ...params } = given;
  const found = Object.entries(params).map(([key, value]) => machineNamedBy(key, value));
  const byAgent = typeof params.agentId === 'number' ? machineOf(params.agentId) : undefined;
  const machine = byAgent ?? (typeof named === 'number' ? named : (found.find((number) => number > HERE) ?? HERE));
  return { machine, params: machine === HERE ? params : (withOwnIds('', params, machine) as typeof params) };
}

function machineNamedBy(key: string, value: unknown): number {
  if (typeof value === 'number') return machineOf(value);
  return (typeof value === 'string' && /^id$|Id$/.test(key) && splitTextId(value)?.machine) || HERE;
}

function withOwnIds(key: string, value: unknown, machine: number): unknown {
  if (FREE_FORM_KEYS.includes(key)) return value;
  if (Array.isArray(value)) return value.map((item) => withOwnIds(key, item, machine));
  if (isRecord(value))
    return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, withOwnIds(name, inner, machine)]));
  if (machineNamedBy(key, value) !== machine) return value;
  return typeof value === 'number' ? value % IDS_PER_MACHINE : splitTextId(String(value))?.own;
}
