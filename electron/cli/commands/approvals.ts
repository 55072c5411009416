import type { Command } from 'commander';
import { type Approval, nameOfRequest, REACH_OF_A_HOST, shownInput } from '../../../shared/approval.ts';
import { revealHidden } from '../../../shared/timeline/describe-call.ts';
import { withAgent } from '../connection.ts';
import { must, wrongUsage } from '../failure.ts';
import { print } from '../terminal.ts';

interface Choice {
  allow: boolean;
  always?: boolean;
  preset?: boolean;
  reason?: string;
  answer?: string[];
  /** The start of an id. */
  request?: string;
  show?: boolean;
}

export function addApprovalCommands(program: Command): void {
  program
    .command('approve <agent>')
    .description('allow the oldest waiting call, or else retry the oldest that went unanswered')
    .option('--show', 'print the whole request, and allow nothing')
    .option('--request <id>', 'allow this request and no other')
    .option('--always', 'also save a rule that allows it from now on')
    .option('--preset', "for a package manager's host: also save all such hosts")
    .option('--answer <text...>', "answer the agent's questions, in order")
    .action((name: string, options: Omit<Choice, 'allow'>) => answerOldest(name, { ...options, allow: true }));
  program
    .command('deny <agent>')
    .description('refuse the oldest waiting call')
    .option('--reason <text>', 'tell the agent why')
    .action((name: string, { reason }: { reason?: string }) => answerOldest(name, { allow: false, reason }));
}

function answerOldest(name: string, { answer = [], request, show, ...choice }: Choice): Promise<void> {
  return withAgent('act', name, async (api, agent) => {
    const requests = must(await api.call('approvals.list', {})).filter(
      ({ agentId, id }) => agentId === agent.id && id.startsWith(request ?? ''),
    );
    if (request !== undefined && requests.length === 0)
      throw wrongUsage(
        `${agent.name} has no request ${request} waiting.`,
        'Nothing was allowed. See the log for how it ended.',
      );
    const oldest = requests.find(({ expired }) => !expired) ?? requests[0];
    if (!oldest) {
      print(`${agent.name} has no call waiting.`);
      return;
    }

    if (show) {
      printRequest(oldest);
      return;
    }

    const { id, questions = [], expired, alwaysRules } = oldest;
    if (choice.allow && answer.length !== questions.length && questions.length > 0) {
      const asked = questions.map(
        ({ question, options }) => `${question} (${options.map(({ label }) => label).join(', ')})`,
      );
      throw wrongUsage(`${agent.name} asks: ${asked.join('; ')}.`, 'Give one --answer for each question.');
    }
    const answers = Object.fromEntries(questions.map(({ question }, index) => [question, answer[index] ?? '']));
    must(await api.call('approvals.answer', { id, ...choice, answers }));
    print(`${choice.allow ? 'Allowed' : 'Denied'} ${wholeCall(oldest)}`);
    const saved = choice.preset ? oldest.host?.preset : choice.always && alwaysRules;
    if (choice.allow && saved) print(`Always allowed from now on: ${saved.join(', ')}`);
    if (choice.allow && expired) print('It had gone unanswered, so the agent is asked to try again.');
  });
}

function printRequest(approval: Approval): void {
  const { id, why, alwaysRules } = approval;
  print(`Asks to run ${wholeCall(approval)}`);
  print(revealHidden(why));
  if (approval.host) print(REACH_OF_A_HOST);
  if (alwaysRules.length > 0) print(`With --always it saves ${revealHidden(alwaysRules.join(', '))}`);
  if (approval.host?.preset) print(`With --preset it saves ${approval.host.preset.join(', ')}`);
  print(`To allow this one and no other, add --request ${id}`);
}

/** Never cut, since all of it would run. */
function wholeCall(approval: Approval): string {
  return `${nameOfRequest(approval, approval.tool)} ${revealHidden(JSON.stringify(shownInput(approval)))}`;
}
