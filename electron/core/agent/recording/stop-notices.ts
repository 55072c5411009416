import type { EventOf } from '../../../../shared/events.ts';
import { stopNotice } from '../../../../shared/sandbox/walls.ts';
import { outsidePatternsFor, runsOutside } from '../../permissions/outside.ts';
import type { AgentSandbox } from '../../workplace/sandbox/agent-sandbox.ts';
import type { Recorder } from './recorder.ts';
import type { Turns } from './turns.ts';

type Sandbox = Pick<AgentSandbox, 'childWalls' | 'stopsIn'>;

/** Records a child's messages, and after a command's result what the sandbox kept it from doing. */
export function withStopNotices(
  recorder: Recorder,
  turns: Pick<Turns, 'ofCall'>,
  sandbox: Sandbox,
): Pick<Recorder, 'receive' | 'stderr'> {
  return {
    stderr: (text) => recorder.stderr(text),
    receive: (message) => {
      const result = message.type === 'event' && message.event.type === 'tool-result' ? message.event : null;
      const call = result && recorder.activity.find(result.id);
      recorder.receive(message);
      if (!call || !turns.ofCall(call.id).wasLetRun(call.id)) return;
      for (const event of noticesOn(call, result, sandbox)) recorder.receive({ type: 'event', event });
    },
  };
}

function noticesOn(
  { id, tool, input: { command } }: EventOf<'tool-call'>,
  { text, isError }: EventOf<'tool-result'>,
  sandbox: Sandbox,
): EventOf<'notice'>[] {
  const walls = sandbox.childWalls;
  if (walls === null || tool !== 'Bash' || typeof command !== 'string' || runsOutside(command, walls.outside))
    return [];
  const attempt = { command, output: text, failed: isError, outside: outsidePatternsFor(command) };
  return sandbox.stopsIn(attempt).map((stop) => stopNotice(stop, id));
}
