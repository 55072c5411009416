import { z } from 'zod';
import { ok, type Result } from '../../../shared/problem.ts';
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

export type ServerStatus = z.output<typeof serverStatusSchema>;

/** Replaces the child's servers; unchanged ones keep their process. Gives the reason for each that failed. */
export async function setServers(
  control: ControlChannel,
  servers: Record<string, object>,
  hostServers: string[],
): Promise<Result<Record<string, string>>> {
  const served = Object.fromEntries(hostServers.map((name) => [name, { type: 'sdk', name }]));
  const answer = await control.request(
    { subtype: 'mcp_set_servers', servers: { ...servers, ...served } },
    setServersSchema,
  );
  return answer.ok ? ok(answer.value.errors) : answer;
}

export async function readServerStatus(control: ControlChannel): Promise<Result<ServerStatus[]>> {
  const answer = await control.request(
    { subtype: 'mcp_status' },
    z.object({ mcpServers: z.array(serverStatusSchema) }),
  );
  return answer.ok ? ok(answer.value.mcpServers) : answer;
}

export function reconnectServer(control: ControlChannel, serverName: string): Promise<Result<unknown>> {
  return control.request({ subtype: 'mcp_reconnect', serverName }, z.unknown());
}

/** Takes exactly these MCP tools from the model's view. Unlike `mcp_toggle`, it writes none of the user's settings. */
export function hideTools(control: ControlChannel, tools: string[]): Promise<Result<unknown>> {
  return control.request({ subtype: 'apply_flag_settings', settings: { permissions: { deny: tools } } }, z.unknown());
}
