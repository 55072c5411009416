import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { Entry } from '../../shared/ledger.ts';

/** Enough files for an undo to be caught in the middle. */
const BROKEN_FILES = 400;
const LONGEST_AMBUSH_MS = 40_000;

export const CHECKED_AGENTS = ['agent-2', 'agent-5', 'agent-8'];
export const CHECK_KEYS = {
  check: { command: 'sleep 1; test ! -e broken', onBreak: 'undo' },
  until: { command: 'test -e never-made' },
};
/** The folder appears whole or not at all. */
export const BREAK = `test -e broken || { mkdir -p new && (cd new && touch $(seq ${BROKEN_FILES})) && mv new broken; }`;
export const MEND = 'test ! -e broken || { rm -rf old; mv broken old; }';

function brokenFiles(folder: string, name: string) {
  try {
    return readdirSync(path.join(folder, name, 'broken')).length;
  } catch {
    return 0;
  }
}

/** Resolves while a check or an undo is running, or with false if none comes. */
export async function ambush(what: 'check' | 'undo', folder: string, api) {
  const giveUpAt = Date.now() + LONGEST_AMBUSH_MS;
  const isChecking = async () =>
    (await api.call('agents.list', {})).value?.some(({ reason }) => reason === 'Running its check');
  const isUndoing = () => CHECKED_AGENTS.some((name) => brokenFiles(folder, name) % BROKEN_FILES !== 0);
  while (Date.now() < giveUpAt) {
    if (what === 'check' ? await isChecking() : isUndoing()) return true;
    await delay(what === 'check' ? 200 : 3);
  }
  return false;
}

export function auditChecks(name: string, folder: string, ticks: Entry[]) {
  if (!CHECKED_AGENTS.includes(name)) return [];
  const faults = ticks.flatMap(({ number, reasonCode, changes, check }) => {
    const broke = check?.before === 'passed' && check.result === 'failed';
    if (broke && !changes?.undone) return `tick ${number} broke the check and was kept`;
    if (changes?.undone && !broke) return `tick ${number} was undone without a break`;
    const isUnchecked = changes?.files > 0 && check === null && reasonCode !== 'app-died';
    return isUnchecked ? `tick ${number} changed files and has no check` : [];
  });
  const isHalfUndone = existsSync(path.join(folder, name, 'broken')) && brokenFiles(folder, name) !== BROKEN_FILES;
  if (isHalfUndone) faults.push('an undo was left half done');
  if (!ticks.some(({ check }) => check !== null)) faults.push('no tick was checked');
  return faults.map((fault) => `${name}: ${fault}`);
}
