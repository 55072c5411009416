import type { EventOf } from '../../../../shared/events.ts';
import { stopNotice } from '../../../../shared/sandbox/walls.ts';
import { outsidePatternsFor, runsOutside } from '../../permissions/outside.ts';
import type { AgentSandbox } from '../../workplace/sandbox/agent-sandbox.ts';
import type { Recorder } from './recorder.ts';
import type { Turns } from './turns.ts';

type Sandbox = Pick<AgentSandbox, 'childWalls' | 'stopsIn' | 'afterCommand'>;

/** Records a child's messages. After a command it tells the sandbox, and records what that kept it from doing. */
export function withStopNotices(
  recorder: Recorder,
  turns: Pick<Turns, 'ofCall'>,
  sandbox: Sandbox,
): Pick<Recorder, 'receive' | 'stderr'> {
  /** Calls whose command outlasts their result. */
  const inBackground: string[] = [];
  return {
    stderr: (text) => recorder.stderr(text),
    receive: (message) => {
      const result = message.type === 'event' && message.event.type === 'tool-result' ? message.event : null;
      const call = result && recorder.activity.find(result.id);
      recorder.receive(message);
      if (message.type === 'background-tasks' && message.count === 0)
        for (const id of inBackground.splice(0)) sandbox.afterCommand(id);
      if (call && (call.tool === 'Monitor' || call.input.run_in_background === true)) inBackground.push(call.id);
      else if (result) sandbox.afterCommand(result.id);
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
