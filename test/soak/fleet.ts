import path from 'node:path';
import { readOwnerRecord } from '../../electron/core/app/owner-record.ts';
import { connectSocket } from '../../electron/core/app/socket-client.ts';
import { readProcessTable } from '../../electron/core/process/process-table.ts';
import { CLEAR_POLICIES } from '../../shared/agent/definition.ts';
import type { Sandbox } from '../support/create-sandbox.ts';
import { spawnTickwork } from '../support/spawn-tickwork.ts';
import { until } from '../support/until.ts';
import { CHECK_KEYS, CHECKED_AGENTS } from './checked-agents.ts';

const AGENT_NAMES = Array.from({ length: 10 }, (_, index) => `agent-${index + 1}`);
export const INTERVAL_MS = 2000;
const CONNECT_TIMEOUT_MS = 10_000;

/** Every third agent has a real MCP server. Returns the agent files. */
export function writeAgents(box: Sandbox) {
  return AGENT_NAMES.map((name, index) => {
    if (index % 3 === 0) box.addInbox(path.join(box.folder, name));
    return box.write(`${name}/agent.json`, {
      prompt: name,
      triggers: [{ every: `${INTERVAL_MS}ms` }],
      clear: CLEAR_POLICIES[index % CLEAR_POLICIES.length],
      ...(CHECKED_AGENTS.includes(name) && CHECK_KEYS),
      tools: { default: 'allow' },
      limits: { usdPerDay: null, ticksPerHour: null, silence: '10s' },
    });
  });
}

/** A real `tickwork run`, once it answers on its socket. */
export async function startSupervisor(box: Sandbox, files: string[]) {
  const launcher = spawnTickwork(box, ['run', ...files]);
  const api = await until(() => {
    const record = readOwnerRecord(box.dataFolder);
    return record && connectSocket(record, CONNECT_TIMEOUT_MS);
  });
  return { launcher, api, pid: api.owner.pid };
}

/** By the sandbox's home in their environment, which owes nothing to Tickwork's own marker. */
export async function processesOf(box: Sandbox) {
  return (await readProcessTable()).filter(({ environment }) => environment.includes(`HOME=${box.home}`));
}
