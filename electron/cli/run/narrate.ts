import type { ApiClient } from '../../../shared/api/contract.ts';
import { type Approval, nameOfRequest, REACH_OF_A_HOST, shownInput } from '../../../shared/approval.ts';
import { type AgentStatus, HOLD_ANSWERS, type HoldAnswer } from '../../../shared/status.ts';
import { must } from '../failure.ts';
import { hint } from '../machines/hints.ts';
import { shellWord } from '../terminal.ts';
import type { Line } from '../timeline/event-lines.ts';
import { type TextPrinter, textPrinter } from '../timeline/text-printer.ts';
import { TimelineReader } from '../timeline/timeline-reader.ts';

const SHOWN_ID_LENGTH = 8;

interface Narrated {
  name: string;
  printer: TextPrinter;
  reader: TimelineReader;
}

/** Prints these agents' timelines from now on, with each call that waits for a person. */
export async function narrate(api: ApiClient, agents: AgentStatus[], { newcomersToo = false } = {}): Promise<void> {
  const labelWidth = Math.max(0, ...agents.map(({ name }) => name.length));
  const narrated = new Map<number, Narrated>();
  const offered = new Map<number, HoldAnswer | undefined>();
  let announced = new Set<string>();

  function add({ id, name }: AgentStatus): void {
    const printer = textPrinter(name.padEnd(labelWidth));
    narrated.set(id, { name, printer, reader: new TimelineReader(printer) });
  }

  function onStatus(status: AgentStatus): void {
    tellAnswer(status);
    if (!newcomersToo || narrated.has(status.id)) return;
    add(status);
    void api.call('watch', { timelines: [...narrated.keys()] });
  }

  function tellAnswer({ id, name, holds }: AgentStatus): void {
    const answer = HOLD_ANSWERS.find((each) => holds.some(({ offer }) => offer === each));
    if (answer !== undefined && answer !== offered.get(id)) {
      narrated.get(id)?.printer.remark({
        text: hint(`To go on: \`tickwork resume ${shellWord(name)} --${answer}\``),
        tone: 'warning',
      });
    }
    offered.set(id, answer);
  }

  function onApprovals(approvals: Approval[]): void {
    for (const approval of approvals.filter(({ id }) => !announced.has(id))) {
      const agent = narrated.get(approval.agentId);
      agent?.printer.remark(approvalLine(approval, agent.name));
    }
    announced = new Set(approvals.map(({ id }) => id));
  }

  for (const agent of agents) add(agent);
  api.onPushes((pushes) => {
    for (const push of pushes) {
      if (push.type === 'agent') onStatus(push.status);
      else if (push.type === 'approvals') onApprovals(push.approvals);
      else if (push.type === 'event') narrated.get(push.agentId)?.reader.take([push], push.agentId);
      else if (push.type === 'entry') narrated.get(push.entry.agentId)?.reader.take([push], push.entry.agentId);
    }
  });
  must(await api.call('watch', { timelines: [...narrated.keys()] }));
  onApprovals(must(await api.call('approvals.list', {})));
}

function approvalLine(approval: Approval, name: string): Line {
  // With the id, a late answer cannot land on the next request.
  const approve = `tickwork approve ${shellWord(name)} --request ${approval.id.slice(0, SHOWN_ID_LENGTH)}`;
  const always = approval.alwaysRules.length > 0 ? ` With --always it saves ${approval.alwaysRules.join(', ')}.` : '';
  const preset = approval.host?.preset ? " With --preset it saves the common package managers' hosts." : '';
  const reach = approval.host ? ` ${REACH_OF_A_HOST}` : '';
  const answers = hint(`\`${approve}\` or \`tickwork deny ${shellWord(name)}\``);
  const questions = approval.questions?.map(({ question }) => question).join(' ');
  if (questions !== undefined) {
    return {
      text: `Asks: ${questions}\n` + hint(`Answer with \`${approve} --answer TEXT\`.`),
      tone: 'warning',
    };
  }
  const asks = approval.expired ? 'Asked earlier, with no answer, to run' : 'Asks to run';
  // All of the input, since all of it would run.
  return {
    text: `${asks} ${nameOfRequest(approval, approval.tool)} ${JSON.stringify(shownInput(approval))} ${approval.why}${reach}\nAnswer with ${answers}.${always}${preset}`,
    tone: 'warning',
  };
}
