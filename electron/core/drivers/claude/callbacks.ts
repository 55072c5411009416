import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { OWN_SERVER } from '../../../../shared/mcp/tool-name.ts';
import { messageOf } from '../../../../shared/problem.ts';
import type { CallAnswer, Callbacks } from '../../interfaces/calls.ts';
import { promptIn, RECHECK } from './claude-prompt.ts';
import { elicitationSchema, questionsFor, replyTo } from './elicitation.ts';
import type { HookWatch } from './hook-watch.ts';
import type { OwnFolderWatch } from './own-folders.ts';

/** What is known of a call from the rest of the child's output. */
export interface Watches {
  hooks: HookWatch;
  ownFolders: OwnFolderWatch;
}

const SCOPE_CALLBACK = 'scope';
const SETTINGS_CALLBACK = 'settings';
/** The sandbox asks under this name, as if it were a tool. */
const HOST_QUESTION = 'SandboxNetworkAccess';
/** The CLI gives up on a callback after 600 s by default. This is the longest that its timers can hold. */
const CALLBACK_TIMEOUT_S = 2_000_000;

export const HOOKS = {
  PreToolUse: [{ hookCallbackIds: [SCOPE_CALLBACK], timeout: CALLBACK_TIMEOUT_S }],
  ConfigChange: [{ hookCallbackIds: [SETTINGS_CALLBACK] }],
};

const inputSchema = z.record(z.string(), z.unknown());
const kindSchema = z.object({ subtype: z.string(), callback_id: z.string().optional() });
const preToolUseSchema = z.object({
  tool_use_id: z.string(),
  input: z.object({
    tool_name: z.string(),
    tool_input: inputSchema,
    cwd: z.string().optional(),
    transcript_path: z.string().optional(),
  }),
});
const canUseToolSchema = z.object({ tool_use_id: z.string(), tool_name: z.string(), input: inputSchema });
const answersSchema = z.object({ answers: z.record(z.string(), z.string()) });
const toolListSchema = z.object({ result: z.object({ tools: z.array(z.looseObject({})) }) });
const mcpMessageSchema = z.object({ server_name: z.string(), message: z.unknown() });

export async function answerChild(
  callbacks: Callbacks,
  watches: Watches,
  request: unknown,
  withdrawn: AbortSignal,
): Promise<object | null> {
  const kind = kindSchema.safeParse(request).data;
  switch (kind?.callback_id ?? kind?.subtype ?? '') {
    case SCOPE_CALLBACK:
      return preToolUse(callbacks, watches, request, withdrawn);
    case SETTINGS_CALLBACK:
      return configChange(callbacks);
    case 'can_use_tool':
      return canUseTool(callbacks, watches.hooks, request, withdrawn);
    case 'elicitation':
      return elicitation(callbacks, request, withdrawn).catch(() => null);
    case 'mcp_message':
      return Promise.resolve()
        .then(() => mcpMessage(callbacks, request))
        .catch(() => null);
    default:
      return null;
  }
}

async function preToolUse(
  callbacks: Callbacks,
  watches: Watches,
  request: unknown,
  withdrawn: AbortSignal,
): Promise<object> {
  const otherHooks = watches.hooks.outcome();
  let additionalContext: string | undefined;
  const answer = await denyOnError(() => {
    const { tool_use_id: id, input } = preToolUseSchema.parse(request);
    additionalContext = callbacks.remarkOn({ tool: input.tool_name, input: input.tool_input });
    return callbacks.vetCall(
      {
        id,
        tool: input.tool_name,
        input: input.tool_input,
        cwd: input.cwd ?? null,
        ownFolders: watches.ownFolders.folders(input.transcript_path),
      },
      withdrawn,
    );
  });
  const decision = answer.allow
    ? { ...permissionAfter(await otherHooks), updatedInput: answer.updatedInput }
    : { permissionDecision: 'deny', permissionDecisionReason: answer.reason };
  return { hookSpecificOutput: { hookEventName: 'PreToolUse', ...decision, additionalContext } };
}

/** An `ask` brings the call back as `can_use_tool`, with the input that it would really run with. */
function permissionAfter({ mayAlter, asks }: { mayAlter: boolean; asks: boolean }): object {
  if (!mayAlter) return { permissionDecision: 'allow' };
  return { permissionDecision: 'ask', permissionDecisionReason: asks ? undefined : RECHECK };
}

async function canUseTool(
  callbacks: Callbacks,
  hooks: HookWatch,
  request: unknown,
  withdrawn: AbortSignal,
): Promise<object> {
  const answer = await denyOnError(async () => {
    const { tool_use_id: id, tool_name: tool, input } = canUseToolSchema.parse(request);
    const contested = hooks.rivalFor(tool);
    const confirmed = await (tool === HOST_QUESTION
      ? callbacks.vetHost({ id, host: z.string().parse(input.host), contested }, withdrawn)
      : callbacks.confirmCall({ id, tool, input, cwd: null, prompt: promptIn(request), contested }, withdrawn));
    return confirmed.allow ? { allow: true, updatedInput: confirmed.updatedInput ?? input } : confirmed;
  });
  return answer.allow
    ? { behavior: 'allow', updatedInput: answer.updatedInput }
    : { behavior: 'deny', message: answer.reason };
}

async function elicitation(callbacks: Callbacks, request: unknown, withdrawn: AbortSignal): Promise<object> {
  const asked = elicitationSchema.parse(request);
  const input = { questions: questionsFor(asked) };
  const answer = await callbacks.vetCall(
    { id: randomUUID(), tool: 'AskUserQuestion', input, cwd: null, isFromServer: true },
    withdrawn,
  );
  return answer.allow ? replyTo(asked, answersSchema.parse(answer.updatedInput).answers) : { action: 'decline' };
}

async function configChange(callbacks: Callbacks): Promise<object> {
  const answer = await denyOnError(() =>
    Promise.resolve(
      callbacks.mayReloadSettings() ? { allow: true } : { allow: false, reason: 'Not approved in Tickwork.' },
    ),
  );
  return answer.allow ? {} : { decision: 'block', reason: answer.reason };
}

/** A tool that is deferred behind a search is one that the model does not think of. */
function withToolsLoaded(response: object): object {
  const tools = toolListSchema.safeParse(response).data?.result.tools;
  if (tools === undefined) return response;
  return {
    ...response,
    result: { tools: tools.map((tool) => ({ ...tool, _meta: { 'anthropic/alwaysLoad': true } })) },
  };
}

function mcpMessage(callbacks: Callbacks, request: unknown): object {
  const { server_name: server, message } = mcpMessageSchema.parse(request);
  if (server !== OWN_SERVER && callbacks.serveStandIn) return { mcp_response: callbacks.serveStandIn(server, message) };
  return { mcp_response: withToolsLoaded(callbacks.serveOwnTools(message)) };
}

/** To the CLI an error is no denial: it would fall back on its own rules, which let some calls run. */
async function denyOnError(decide: () => Promise<CallAnswer>): Promise<CallAnswer> {
  try {
    return await decide();
  } catch (error) {
    return { allow: false, reason: `Tickwork could not check this call: ${messageOf(error)}` };
  }
}
