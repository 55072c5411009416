import { type Command, Option } from 'commander';
import type { ChangeScope } from '../../../shared/api/changes.ts';
import { listedBriefly, namedTurns, whyNotCovered } from '../../../shared/change-words.ts';
import { withAgent } from '../connection.ts';
import { must, parseCount, parseSince, wrongUsage } from '../failure.ts';
import { print, printError, printJson, printPatch } from '../terminal.ts';

interface DiffOptions {
  since?: string;
  unreviewed?: true;
  json?: true;
}

export function addDiffCommands(program: Command): void {
  program
    .command('diff')
    .argument('<agent>')
    .argument('[tick]', 'an id from `ticks --json`; by default the last tick that changed a file', parseCount)
    .description('print what a tick changed, as a patch')
    .option('--since <duration>', 'all that it changed in this time instead, such as 12h')
    .addOption(new Option('--unreviewed', 'all that it changed since the last review instead').conflicts('since'))
    .option('--json', 'print the list of files as JSON')
    .action(diff);
  program
    .command('reviewed <agent>')
    .description('mark all that the agent has changed as reviewed')
    .action((name: string) =>
      withAgent('edit', name, async (api, { id: agentId }) => {
        const { turns } = must(await api.call('changes.list', { agentId, scope: { kind: 'unreviewed' } }));
        const last = turns.at(-1);
        if (last) must(await api.call('changes.markReviewed', { agentId, throughEntryId: last.id }));
        print(last ? `Marked ${namedTurns(turns)} as reviewed.` : 'Nothing waits for a review.');
      }),
    );
}

async function diff(name: string, tick: number | undefined, options: DiffOptions): Promise<void> {
  const scope = scopeOf(tick, options);
  // A tick that a kill cut off gets its diff only now, which is a write. Printing comes after, since a pager can hold it up.
  const { files, notCovered, patch } = await withAgent('edit', name, async (api, { id: agentId }) => ({
    ...must(await api.call('changes.list', { agentId, scope })),
    patch: options.json ? null : must(await api.call('changes.patch', { agentId, scope })),
  }));
  if (patch === null) {
    const list = files.map(({ path, status, added, removed, oldPath }) => ({
      path,
      status,
      added,
      removed,
      ...(oldPath !== null && { oldPath }),
    }));
    printJson(list, 2);
    return;
  }
  const missing = listedBriefly(notCovered.map((item) => `${item.path} (${whyNotCovered(item)})`));
  if (files.length > 0) printPatch(Buffer.from(patch.base64, 'base64'));
  if (missing !== '') printError(`Changed, and not covered by an undo: ${missing}`);
  else if (files.length === 0) printError('No file was changed.');
}

function scopeOf(entryId: number | undefined, { since, unreviewed }: DiffOptions): ChangeScope {
  if (since === undefined && !unreviewed) return entryId === undefined ? { kind: 'turn' } : { kind: 'turn', entryId };
  if (entryId !== undefined)
    throw wrongUsage('A tick cannot go with --since or --unreviewed.', 'Leave one of them out.');
  return since === undefined ? { kind: 'unreviewed' } : { kind: 'since', at: parseSince(since) };
}
