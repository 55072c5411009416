import { setTimeout as delay } from 'node:timers/promises';
import type { Command } from 'commander';
import type { ApiClient } from '../../../shared/api/contract.ts';
import type { Push } from '../../../shared/api/push.ts';
import type { Visited } from '../../core/machines/visit-machine.ts';
import { findAgent, withApi } from '../connection.ts';
import { CommandFailure, must } from '../failure.ts';
import { jsonPrinter } from '../timeline/json-printer.ts';
import { textPrinter } from '../timeline/text-printer.ts';
import { TimelineReader } from '../timeline/timeline-reader.ts';
import { untilStopped } from '../until-stopped.ts';

/** How often a follower looks for a supervisor while there is none. */
const RECONNECT_MS = 1000;

export function addLogCommand(program: Command): void {
  program
    .command('log <agent>')
    .description('print the timeline')
    .option('-f, --follow', 'go on printing as it grows')
    .option('--json', 'print JSON Lines')
    .action(async (name: string, { follow, json }: { follow?: true; json?: true }) => {
      const reader = new TimelineReader(json ? jsonPrinter() : textPrinter(''));
      if (follow) await Promise.race([untilStopped(), followAcrossSupervisors(name, reader)]);
      else await withApi('read', async (api) => reader.catchUp(api, (await findAgent(api, name)).id));
    });
}

async function followAcrossSupervisors(name: string, reader: TimelineReader): Promise<never> {
  // By id from the first look on, so that a renamed agent is still followed.
  let agentId: number | undefined;
  const follow = async (api: ApiClient, remote: Visited | null): Promise<void> => {
    agentId ??= (await findAgent(api, name)).id;
    await (remote ? followRemote(remote, agentId, reader) : reader.catchUp(api, agentId));
  };
  for (;;) {
    await withApi('read', follow).catch((error: unknown) => {
      if (!(error instanceof CommandFailure && error.problem.code === 'supervisor-gone')) throw error;
    });
    await delay(RECONNECT_MS);
  }
}

async function followRemote(remote: Visited, agentId: number, reader: TimelineReader): Promise<void> {
  const early: Push[][] = [];
  const stopKeeping = remote.onPushes((pushes) => early.push(pushes));
  must(await remote.call('watch', { timelines: [agentId] }));
  await reader.catchUp(remote, agentId);
  stopKeeping();
  reader.take(early.flat(), agentId);
  remote.onPushes((pushes) => reader.take(pushes, agentId));
  await remote.closed;
}
