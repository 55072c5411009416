import type { Reply } from '../../electron/demo/model-reply.ts';
import type { ModelRequest } from '../../electron/demo/model-request.ts';
import { BREAK, CHECKED_AGENTS, MEND } from './checked-agents.ts';
import type { Random } from './random.ts';

/** What the model saw and sent, noted without Tickwork's help. */
export interface Exchange {
  /** Each agent's prompt is its name. */
  agent: string;
  at: number;
  /** Of a reply that was sent whole. */
  tokens: number;
  /** Of a reply that stalled or was cut. The CLI may count its input or not. */
  unfinishedTokens: number;
}

const apiError = (status: number, type: string): Reply => ({ status, error: { type, message: 'Scripted fault' } });

const FAULTS: Record<string, Reply> = {
  stall: { text: 'Let me think', stall: true },
  'cut stream': { text: 'Let me think', cut: true },
  'error 400': apiError(400, 'invalid_request_error'),
  'error 500': apiError(500, 'api_error'),
  'error 529': apiError(529, 'overloaded_error'),
};
const FAULT_SHARE = 0.05;

const bash = (command: string) => ({ name: 'Bash', input: { command } });
const JOBS = [
  [],
  [{ name: 'Glob', input: { pattern: '*' } }],
  [bash('date >> work.log')],
  [bash('sleep 1'), bash('date >> work.log')],
];
const CHECKED_JOBS = [
  [],
  [bash(BREAK)],
  [bash(BREAK)],
  [bash(`${MEND}; date >> work.log`)],
  [bash(`${MEND}; date >> work.log`)],
];
/** These leave the child's process tree, so only the marker finds them. */
const STRAYS = [bash('nohup sleep 3600 > /dev/null 2>&1 &'), bash('setsid sleep 3600 > /dev/null 2>&1 &')];
const STRAY_SHARE = 0.03;

export function faultyModel(random: Random, countFault: (name: string) => void) {
  const exchanges: Exchange[] = [];

  function choose({ prompt, toolResults }: ModelRequest): Reply {
    if (random.next() < FAULT_SHARE) {
      const [name, reply] = random.pick(Object.entries(FAULTS));
      countFault(name);
      return reply;
    }
    if (toolResults.length > 0) return { text: 'Done.' };
    const jobs = CHECKED_AGENTS.includes(prompt.split('\n').at(-1)) ? CHECKED_JOBS : JOBS;
    return { text: 'Looking.', toolCalls: random.next() < STRAY_SHARE ? [random.pick(STRAYS)] : random.pick(jobs) };
  }

  function script(request: ModelRequest): Reply {
    const reply = choose(request);
    const usage = {
      inputTokens: Math.round(random.between(500, 5000)),
      outputTokens: Math.round(random.between(5, 99)),
    };
    const sent = 'status' in reply ? 0 : usage.inputTokens + usage.outputTokens;
    const isWhole = !reply.stall && !reply.cut;
    const [tokens, unfinishedTokens] = isWhole ? [sent, 0] : [0, sent];
    exchanges.push({ agent: request.prompt.split('\n').at(-1), at: Date.now(), tokens, unfinishedTokens });
    return { ...reply, usage };
  }

  return { script, exchanges };
}
