import { editMcpText } from '../../../../shared/mcp/edit-file.ts';
import { MCP_FILE } from '../../../../shared/mcp/parse-file.ts';
import { fail, ok, type Result } from '../../../../shared/problem.ts';
import type { ServerTest } from '../../../../shared/scope/overview.ts';
import { vouchedServers } from '../../scope/trust/vouched-servers.ts';
import { loadAgentServers } from './load-agent-servers.ts';
import type { Tooling } from './tooling.ts';

/** Test, for a server of the file on disk or of a draft. It runs a program, so trust applies to it too. */
export async function testAgentServer(
  tooling: Tooling,
  name: string,
  draft: string | undefined,
): Promise<Result<ServerTest>> {
  const { context, trust, guard, tools } = tooling;
  // The MCP client is a third of the core's code, and only Test uses it.
  const { testServer } = await import('../../scope/test-server.ts');
  const base = await context.baseEnv();
  const { onDisk, record } = trust.look();
  const text = editMcpText(draft ?? onDisk[MCP_FILE] ?? null, { type: 'disable', name, disabled: false });
  if (!text.ok) return text;

  const plan = guard.plan();
  const vouchedFor = vouchedServers(record.approved, onDisk[MCP_FILE] ?? '', text.value);
  if (!vouchedFor.some((entry) => entry.name === name) || (plan.how === 'held' && plan.isUrgent)) {
    const { cause, remedy } = trust.hold() ?? {
      cause: `The server ${name} was written outside Tickwork, and has not been reviewed.`,
      remedy: 'Switch it on and review it.',
    };
    return fail('unapproved', cause, remedy);
  }

  const { folder } = context.agent().definition;
  const loaded = loadAgentServers(context, text.value, { base, cwd: folder });
  if (!loaded.ok) return loaded;
  const { servers, unusable, env } = loaded.value;
  const problem = new Map(Object.entries(unusable)).get(name);
  if (problem) return ok({ passed: false, problem, stderr: '' });

  const redact = (output: string): string => context.secrets.hide(output);
  const test = await testServer(name, servers[name] ?? {}, { folder, env, spawner: context.spawner, redact });
  if (test.passed) tools.listed(name, test.tools);
  if (test.passed || test.problem.code !== 'server-needs-sign-in') return ok(test);

  // Only the child has the user's tokens.
  await tooling.servers?.retryNow(name);
  const isSignedIn = tooling.servers?.health.of(name)?.state === 'connected';
  return ok(isSignedIn ? { passed: true, tools: tools.of(name), serverInfo: null } : test);
}
