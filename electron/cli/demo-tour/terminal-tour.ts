import type { AgentInput } from '../../../shared/agent/definition.ts';
import type { ApiClient } from '../../../shared/api/contract.ts';
import type { Trial } from '../../../shared/api/trials.ts';
import { formatDuration, MINUTE_MS } from '../../../shared/duration.ts';
import { counted } from '../../../shared/format.ts';
import type { Entry, Outcome } from '../../../shared/ledger.ts';
import type { AgentStatus } from '../../../shared/status.ts';
import { openDataFolder } from '../../core/app/data-folder.ts';
import { superviseDataFolder } from '../../core/app/supervise-data-folder.ts';
import { CommandFailure, must } from '../failure.ts';
import { narrate } from '../run/narrate.ts';
import { print } from '../terminal.ts';
import { runToEnd } from '../trial/run-to-end.ts';
import { untilStopped } from '../until-stopped.ts';

/** A step takes a second or two. */
const STEP_TIMEOUT_MS = MINUTE_MS;
const ADDITION = 'Sign as The Help Desk.';

/** Shows a few ticks, a gate, a clear, a crash with its resume, and a trial. `sendMessage` puts one in the agent's inbox. */
export async function tourInTerminal(
  env: NodeJS.ProcessEnv,
  agent: AgentInput,
  sendMessage: () => void,
): Promise<void> {
  const stopped = untilStopped();
  const options = { env, kind: 'run', askLoginShell: false, onWindowOpened: () => undefined } as const;
  const supervisor = must(await superviseDataFolder({ ...options, dataFolder: must(openDataFolder(env)) }));
  if (supervisor.role !== 'owner') throw new Error("The demo's new data folder already has a supervisor.");
  await Promise.race([tour(supervisor.core.connect(), agent, sendMessage, stopped), stopped]).finally(supervisor.close);
}

async function tour(
  api: ApiClient,
  agent: AgentInput,
  sendMessage: () => void,
  stopped: Promise<unknown>,
): Promise<void> {
  const agentId = must(await api.call('agents.put', agent)).agent.id;
  const status = async (): Promise<AgentStatus> => must(await api.call('agents.find', { name: agent.name }));
  const answerOne = async (): Promise<AgentStatus> => {
    sendMessage();
    await nextTick(api, 'worked');
    return status();
  };
  await narrate(api, [await status()]);

  heading('A message is waiting. The agent starts, and answers it.');
  const [first] = await Promise.all([answerOne(), api.call('agents.act', { agentId, action: 'resume' }).then(must)]);

  heading('The inbox is empty. The gate sees that without the model, so these ticks are free.');
  await nextTick(api, 'skipped');
  await nextTick(api, 'skipped');

  heading('Clear, then another message: a new conversation, with no restart.');
  must(await api.call('agents.act', { agentId, action: 'clear' }));
  const cleared = await answerOne();
  compare(first, cleared);

  heading('A crash: the demo kills the claude process with SIGKILL. Tickwork resumes the conversation.');
  if (cleared.pid === null) throw new Error('An agent that has just worked has no process.');
  process.kill(cleared.pid, 'SIGKILL');
  compare(cleared, await answerOne());

  must(await api.call('agents.act', { agentId, action: 'stop' }));

  heading(`A trial: the last tick again, in a copy, with “${ADDITION}” added to the prompt. Nothing is sent.`);
  const prompt = `${agent.prompt}\n\n${ADDITION}`;
  printSends(await runToEnd(api, { agentId, prompt, last: 1 }, stopped));

  const ticks = must(await api.call('ticks.list', { agentId }));
  const free = ticks.filter(({ outcome }) => outcome === 'skipped').length;
  heading(`That was ${counted(ticks.length, 'tick')}, ${free} of them without the model. To run an agent of your own:`);
  print('  tickwork run FOLDER --prompt "…" --every 60');
}

/** Fails on a hold, which this agent would never get past. */
function nextTick(api: ApiClient, outcome: Outcome): Promise<Entry> {
  const { promise, resolve, reject } = Promise.withResolvers<Entry>();
  const unsubscribe = api.onPushes((pushes) => {
    for (const push of pushes) {
      if (push.type === 'entry' && push.entry.outcome === outcome) resolve(push.entry);
      if (push.type === 'agent' && push.status.holds[0]) reject(new CommandFailure(push.status.holds[0]));
    }
  });
  const cause = `The demo's agent has had no ${outcome} tick for ${formatDuration(STEP_TIMEOUT_MS)}.`;
  const stuck = new CommandFailure({ code: 'demo-stuck', cause, remedy: 'The lines above say what it did instead.' });
  const timer = setTimeout(() => reject(stuck), STEP_TIMEOUT_MS);
  return promise.finally(() => {
    clearTimeout(timer);
    unsubscribe();
  });
}

function heading(text: string): void {
  print(`\n${text}`, 'strong');
}

function printSends({ rows }: Trial): void {
  for (const { column, calls, reason } of rows.flatMap(({ cells }) => cells)) {
    const sent = calls.find(({ isSent }) => isSent);
    if (!sent)
      throw new CommandFailure({
        code: 'demo-stuck',
        cause: `The trial sent no answer. ${reason ?? ''}`,
        remedy: 'Run the demo again.',
      });
    print(`${column === 'record' ? 'The tick sent:       ' : 'The draft would send:'} ${String(sent.input.text)}`);
  }
}

function compare(before: AgentStatus, after: AgentStatus): void {
  const tell = (what: string, from: string, to: string): string =>
    from === to ? `Same ${what} (${to})` : `New ${what} (${from} → ${to})`;
  const conversation = ({ sessionId }: AgentStatus): string => sessionId?.slice(0, 8) ?? 'none';
  const ofProcess = tell('process', String(before.pid), String(after.pid));
  print(`${ofProcess}. ${tell('conversation', conversation(before), conversation(after))}.`);
}
