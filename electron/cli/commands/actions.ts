import { type Command, Option } from 'commander';
import { type Action, ACTIONS, HOLD_ANSWERS, type HoldAnswer } from '../../../shared/status.ts';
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

const ANSWERS: Record<HoldAnswer, string> = {
  'raise-today': 'raise a spent daily limit, for today',
  'ignore-until-reset': "use the subscription's window past its share, until it resets",
  'accept-payer': 'agree to bill the API key in place of the subscription',
  'no-sandbox': 'run its commands unconfined from now on',
};

export function addActionCommands(program: Command): void {
  for (const action of ACTIONS) {
    const command = program.command(`${action} <agent>`).description(DESCRIPTIONS[action]);
    const options = (action === 'resume' ? HOLD_ANSWERS : []).map((answer) => ({
      answer,
      option: new Option(`--${answer}`, ANSWERS[answer]),
    }));
    for (const { option } of options) command.addOption(option);
    command.action((name: string) =>
      withAgent(action === 'stop' ? 'edit' : 'act', name, async (api, { id: agentId }) => {
        for (const { answer, option } of options) {
          // An option that starts with `no-` has a value also when it is not given.
          if (command.getOptionValueSource(option.attributeName()) === 'cli')
            must(await api.call('holds.answer', { agentId, answer }));
        }
        const { state, reason, queued } = must(await api.call('agents.act', { agentId, action }));
        const next = queued.length > 0 ? `, then ${queued.join(', ')}` : '';
        print(`${name}: ${state}${reason === null ? '' : ` (${reason})`}${next}`);
      }),
    );
  }
}
