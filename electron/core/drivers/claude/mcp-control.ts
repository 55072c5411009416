import { z } from 'zod';
import { OWN_SERVER } from '../../../../shared/mcp/tool-name.ts';
import { fail, ok, type Result } from '../../../../shared/problem.ts';
import type { ServerStatus } from '../../interfaces/driver.ts';
import type { ControlChannel } from './control-channel.ts';

const setServersSchema = z.object({ errors: z.record(z.string(), z.string()).default({}) });

const serverStatusSchema = z.object({
  name: z.string(),
  status: z.string(),
  error: z.string().optional(),
  tools: z
    .array(
      z.object({
        name: z.string(),
        annotations: z.object({ readOnly: z.boolean().optional(), destructive: z.boolean().optional() }).optional(),
      }),
    )
    .default([]),
});

const STATES: Partial<Record<string, ServerStatus['state']>> = {
  connected: 'connected',
  'needs-auth': 'needs-sign-in',
};

export async function setServers(
  control: ControlChannel,
  servers: Record<string, object>,
): Promise<Result<Record<string, string>>> {
  const served = { [OWN_SERVER]: { type: 'sdk', name: OWN_SERVER } };
  const answer = await control.request(
    { subtype: 'mcp_set_servers', servers: { ...servers, ...served } },
    setServersSchema,
  );
  if (!answer.ok) return answer;
  return ok(
    Object.fromEntries(Object.entries(answer.value.errors).map(([name, error]) => [name, inPlainWords(error)])),
  );
}

export async function readServerStatus(control: ControlChannel): Promise<Result<ServerStatus[]>> {
  const answer = await control.request(
    { subtype: 'mcp_status' },
    z.object({ mcpServers: z.array(serverStatusSchema) }),
  );
  return answer.ok ? ok(answer.value.mcpServers.filter(({ name }) => name !== OWN_SERVER).map(toStatus)) : answer;
}

function toStatus({ name, status, error, tools }: z.output<typeof serverStatusSchema>): ServerStatus {
  return {
    name,
    state: STATES[status] ?? 'down',
    error: error === undefined ? undefined : inPlainWords(error),
    tools: tools.map(({ name, annotations }) => ({
      name,
      hint: annotations?.readOnly ? 'read-only' : annotations?.destructive ? 'destructive' : null,
    })),
  };
}

/** Claude Code puts "stdio" where the command's name would be. */
function inPlainWords(error: string): string {
  return error.includes('Executable not found') ? 'its command was not found' : error;
}

export async function reconnectServer(control: ControlChannel, serverName: string): Promise<Result<unknown>> {
  const answer = await control.request({ subtype: 'mcp_reconnect', serverName }, z.unknown());
  return answer.ok ? answer : fail(answer.problem.code, inPlainWords(answer.problem.cause), answer.problem.remedy);
}

/** Takes exactly these MCP tools from the model's view. Unlike `mcp_toggle`, it writes none of the user's settings. */
export function hideTools(control: ControlChannel, tools: string[]): Promise<Result<unknown>> {
  return control.request({ subtype: 'apply_flag_settings', settings: { permissions: { deny: tools } } }, z.unknown());
}
