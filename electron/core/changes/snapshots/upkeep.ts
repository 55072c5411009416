import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { GitStore } from './git-store.ts';

export interface StoreSize {
  bytes: number;
  looseObjects: number;
  packs: number;
}

/** A loose object fills a block of the disk, however small it is, and packing makes a delta of it. */
const MAX_LOOSE_OBJECTS = 400;
const MAX_PACKS = 30;

export async function measure(store: GitStore): Promise<StoreSize> {
  const report = await store.line(['count-objects', '-v']);
  const figure = (name: string): number => Number(new RegExp(`^${name}: (\\d+)`, 'm').exec(report)?.[1] ?? 0);
  return {
    bytes: (figure('size') + figure('size-pack')) * 1024,
    looseObjects: figure('count'),
    packs: figure('packs'),
  };
}

export function needsPacking({ looseObjects }: StoreSize): boolean {
  return looseObjects > MAX_LOOSE_OBJECTS;
}

export function needsSweeping({ packs }: StoreSize): boolean {
  return packs > MAX_PACKS;
}

/**
 * Packs what these trees and the index hold, and deletes the other loose objects. A sweep rewrites the older packs too,
 * which takes longer. Nothing else may use the store meanwhile.
 */
export async function pack(store: GitStore, trees: string[], { isSweep }: { isSweep: boolean }): Promise<void> {
  const listing = await store.line(['cat-file', '--batch-check'], { input: [...new Set(trees)].join('\n') });
  const present = [...listing.matchAll(/^(\w+) tree /gm)].map(([, id = '']) => id);
  // One file for all of them, where `update-ref` would make one for each. In order of age, neighbours are most alike.
  const refs = present.map((id, index) => `${id} refs/kept/${String(index).padStart(9, '0')}\n`);
  writeFileSync(join(store.path, 'packed-refs'), refs.join(''));
  await store.run(['repack', '-d', '-q', '-n', ...(isSweep ? ['-a'] : [])]);
  await store.run(['prune', '--expire=now']);
}
