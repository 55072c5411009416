import type { Command } from 'commander';
import { withAgent } from '../connection.ts';
import { must } from '../failure.ts';
import { print } from '../terminal.ts';
import { describeCall } from '../timeline/event-lines.ts';

export function addApprovalCommands(program: Command): void {
  program
    .command('approve <agent>')
    .description('allow the oldest waiting call, once')
    .action((name: string) => answerOldest(name, { allow: true }));
  program
    .command('deny <agent>')
    .description('refuse the oldest waiting call')
    .option('--reason <text>', 'tell the agent why')
    .action((name: string, { reason }: { reason?: string }) => answerOldest(name, { allow: false, reason }));
}

function answerOldest(name: string, answer: { allow: boolean; reason?: string }): Promise<void> {
  return withAgent('act', name, async (api, agent) => {
    const oldest = must(await api.call('approvals.list', {})).find(({ agentId }) => agentId === agent.id);
    if (!oldest) {
      print(`${agent.name} has no call waiting.`);
      return;
    }
    must(await api.call('approvals.answer', { id: oldest.id, ...answer }));
    print(`${answer.allow ? 'Allowed' : 'Denied'} ${describeCall(oldest)}`);
  });
}
