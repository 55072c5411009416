import { IDS_PER_MACHINE } from '../../../shared/machines.ts';

/** A type of the API, as the build writes it out. A number is the index of a shape in `Shapes.table`. */
export type Shape =
  | { kind: 'string' | 'number' | 'boolean' | 'json' | 'id' | 'text-id' }
  | { kind: 'literal'; value: string | number | boolean | null }
  | { kind: 'absent' }
  | { kind: 'union'; options: number[] }
  | { kind: 'array'; item: number }
  | { kind: 'object'; fields: [name: string, shape: number][]; rest: number | null };

export interface Shapes {
  table: Shape[];
  /** Of each method's `Result`. */
  answers: Record<string, number>;
  push: number;
}

export const MISFIT = Symbol('misfit');

/** Electron cannot hand a page what is nested very deeply. */
const MAX_DEPTH = 200;

/**
 * A copy of what another machine sent, with only the keys that the shape knows and with ids that name the machine.
 * `MISFIT` where it is not of that shape.
 */
export function readShaped(table: Shape[], root: number, sent: unknown, machine: number): unknown {
  function read(index: number, value: unknown, depth: number): unknown {
    const shape = table[index];
    if (shape === undefined || depth > MAX_DEPTH) return MISFIT;
    switch (shape.kind) {
      case 'string':
      case 'boolean':
        return typeof value === shape.kind ? value : MISFIT;
      case 'number':
        return Number.isFinite(value) ? value : MISFIT;
      case 'literal':
        return value === shape.value ? value : MISFIT;
      case 'absent':
        return value === undefined ? value : MISFIT;
      case 'json':
        return cutDeep(value, depth);
      case 'id':
        return isOwnId(value) ? value + machine * IDS_PER_MACHINE : MISFIT;
      case 'text-id':
        return typeof value === 'string' ? markTextId(value, machine) : MISFIT;
      case 'union':
        for (const option of shape.options) {
          const copy = read(option, value, depth);
          if (copy !== MISFIT) return copy;
        }
        return MISFIT;
      case 'array': {
        if (!Array.isArray(value)) return MISFIT;
        const items = value.map((item) => read(shape.item, item, depth + 1));
        return items.includes(MISFIT) ? MISFIT : items;
      }
      case 'object':
        return isRecord(value) ? readObject(shape, value, depth + 1) : MISFIT;
    }
  }

  function readObject(shape: Shape & { kind: 'object' }, value: Record<string, unknown>, depth: number): unknown {
    const { fields, rest } = shape;
    const others = rest === null ? [] : Object.keys(value).map((name) => [name, rest] as const);
    const entries: [string, unknown][] = [];
    for (const [name, index] of rest === null ? fields : [...others, ...fields]) {
      const copy = read(index, Object.hasOwn(value, name) ? value[name] : undefined, depth);
      if (copy === MISFIT) return MISFIT;
      if (copy !== undefined) entries.push([name, copy]);
    }
    return Object.fromEntries(entries);
  }

  return read(root, sent, 0);
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The machine and its own id, for an id in text such as an approval's. */
export function splitTextId(id: string): { machine: number; own: string } | null {
  const [, machine, own] = /^machine-(\d+):(.*)$/s.exec(id) ?? [];
  return own === undefined ? null : { machine: Number(machine), own };
}

function markTextId(id: string, machine: number): string {
  return machine === 0 ? id : `machine-${String(machine)}:${id}`;
}

function isOwnId(value: unknown): value is number {
  return typeof value === 'number' && Number.isInteger(value) && value >= 0 && value < IDS_PER_MACHINE;
}

/** A model writes a call's input, so too deep a one must not cost the rest of the message. */
function cutDeep(value: unknown, depth: number): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (depth >= MAX_DEPTH) return '…';
  if (Array.isArray(value)) return value.map((item) => cutDeep(item, depth + 1));
  return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, cutDeep(inner, depth + 1)]));
}
