import type { Command } from 'commander';
import { type Action, ACTIONS } from '../../../shared/status.ts';
import { withAgent } from '../connection.ts';
import { must } from '../failure.ts';
import { print } from '../terminal.ts';

const DESCRIPTIONS: Record<Action, string> = {
  wake: 'run a tick now, past the gate and any back-off',
  interrupt: 'end the running tick',
  clear: 'start a new conversation, after the running tick',
  restart: 'start a new claude process in the same conversation',
  pause: 'run no new ticks; the running one finishes',
  stop: 'end the agent and all that it started',
  resume: 'carry on from paused, stopped or held',
};

export function addActionCommands(program: Command): void {
  for (const action of ACTIONS) {
    program
      .command(`${action} <agent>`)
      .description(DESCRIPTIONS[action])
      .action((name: string) =>
        withAgent('act', name, async (api, agent) => {
          const { state, reason, queued } = must(await api.call('agents.act', { agentId: agent.id, action }));
          const next = queued.length > 0 ? `, then ${queued.join(', ')}` : '';
          print(`${agent.name}: ${state}${reason === null ? '' : ` (${reason})`}${next}`);
        }),
      );
  }
}
