import { type Command, Option } from 'commander';
import { counted, oneLine } from '../../../shared/format.ts';
import { MAX_QUEUED_EVENTS } from '../../../shared/triggers/limits.ts';
import { withAgent } from '../connection.ts';
import { must } from '../failure.ts';
import { isoTime, print, printJson, printTable } from '../terminal.ts';

const CELL_LENGTH = 50;

export function addQueueCommand(program: Command): void {
  program
    .command('queue <agent>')
    .description('list the events that wait for a tick, and those that are undelivered')
    .option('--json', 'print a JSON array')
    .addOption(new Option('--retry', 'offer the undelivered events again').conflicts('json'))
    .addOption(new Option('--discard', 'delete the undelivered events').conflicts(['json', 'retry']))
    .action((name: string, { json, retry, discard }: { json?: true; retry?: true; discard?: true }) =>
      retry || discard ? changeUndelivered(name, retry ? 'queue.retry' : 'queue.discard') : listEvents(name, json),
    );
}

function listEvents(name: string, json = false): Promise<void> {
  return withAgent('read', name, async (api, agent) => {
    const events = must(await api.call('queue.list', { agentId: agent.id, limit: MAX_QUEUED_EVENTS }));
    const rows = events.map(({ id, state, label, preview, lastReason }) =>
      [String(id), state, label, preview, lastReason ?? ''].map((cell) => oneLine(cell, CELL_LENGTH)),
    );
    if (json)
      printJson(
        events.map((event) => ({ ...event, receivedAt: isoTime(event.receivedAt) })),
        2,
      );
    else if (events.length === 0) print(`No events wait for ${agent.name}.`);
    else printTable(['ID', 'STATE', 'EVENT', 'CONTENT', 'LAST FAILURE'], rows);
  });
}

function changeUndelivered(name: string, method: 'queue.retry' | 'queue.discard'): Promise<void> {
  return withAgent('edit', name, async (api, { id }) => {
    const { count } = must(await api.call(method, { agentId: id }));
    print(
      `${counted(count, 'undelivered event')} ${method === 'queue.retry' ? 'will be offered again' : 'discarded'}.`,
    );
  });
}
