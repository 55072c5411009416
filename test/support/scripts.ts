import type { Reply, ToolCall } from '../../electron/demo/model-reply.ts';
import type { Script } from '../../electron/demo/scripted-model.ts';

export const bash = (command: string, more = {}): ToolCall => ({ name: 'Bash', input: { command, ...more } });

/** A model that makes these calls, one reply each, and then says `last`. */
export function calling(calls: ToolCall[], last: Reply = 'Done.'): Script {
  return ({ toolResults }) => {
    const call = calls[toolResults.length];
    return call ? { toolCalls: [call] } : last;
  };
}

/** A model that starts a reply and never finishes it. */
export const stalling: Script = () => ({ text: 'Thinking about it', stall: true });

export function apiError(status: number, type: string, message: string, headers = {}): Reply {
  return { status, error: { type, message }, headers };
}
