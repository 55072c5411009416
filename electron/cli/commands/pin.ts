import type { Command } from 'commander';
import { TRIAL_GAPS } from '../../../shared/api/trials.ts';
import { turnName } from '../../../shared/timeline/turn-name.ts';
import { withAgent } from '../connection.ts';
import { must, parseCount } from '../failure.ts';
import { print, printJson, printTable } from '../terminal.ts';

export function addPinCommands(program: Command): void {
  program
    .command('pin')
    .argument('<agent>')
    .argument('[tick]', 'an id from `ticks --json`; without it, list the pinned ticks', parseCount)
    .description('keep a tick as an example for `try`')
    .option('--json', 'list their ids as JSON')
    .action((name: string, tick: number | undefined, { json = false }: { json?: boolean }) =>
      tick === undefined ? list(name, json) : set(name, tick, true),
    );
  program
    .command('unpin')
    .argument('<agent>')
    .argument('<tick>', 'an id from `pin`', parseCount)
    .description('let a pinned tick be pruned again')
    .action((name: string, tick: number) => set(name, tick, false));
}

function set(name: string, tickId: number, isPinned: boolean): Promise<void> {
  return withAgent('edit', name, async (api, { id: agentId }) => {
    const { entry, gaps } = must(await api.call('pins.set', { agentId, tickId, isPinned }));
    print(`${turnName(entry)} is ${isPinned ? 'pinned' : 'no longer pinned'}.`);
    for (const gap of isPinned ? gaps : []) print(`In a trial, ${TRIAL_GAPS[gap]}.`, 'warning');
  });
}

function list(name: string, json: boolean): Promise<void> {
  return withAgent('read', name, async (api, { id: agentId }) => {
    const ticks = must(await api.call('trials.candidates', { agentId, limit: 1 }));
    const pinned = ticks.flatMap(({ entry, isPinned }) => (isPinned ? entry : [])).reverse();
    const rows = pinned.map(({ id, number, outcome, summary }) => [id, number, outcome, summary ?? ''].map(String));
    if (json) printJson(pinned.map(({ id }) => id));
    else if (rows.length === 0) print('No tick is pinned.');
    else printTable(['ID', 'TICK', 'OUTCOME', 'SUMMARY'], rows);
  });
}
