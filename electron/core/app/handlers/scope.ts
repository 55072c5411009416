import type { scopeMethods } from '../../../../shared/api/scope.ts';
import { MCP_FILE } from '../../../../shared/mcp/parse-file.ts';
import { renamedServers } from '../../../../shared/mcp/renamed-servers.ts';
import { ok } from '../../../../shared/problem.ts';
import { agentEnvironment } from '../../scope/agent-environment.ts';
import { checkMcpText } from '../../scope/check-mcp-text.ts';
import { serverVariables } from '../../scope/kept-secrets.ts';
import { scopeOverview } from '../../supervisor/tooling/overview.ts';
import { testAgentServer } from '../../supervisor/tooling/test-agent-server.ts';
import { type Handlers, withAgent } from '../app.ts';

export const scopeHandlers: Handlers<keyof typeof scopeMethods> = {
  'scope.overview': withAgent(async ({ parts }) => ok(await scopeOverview(parts.tooling))),

  'scope.acknowledge': withAgent(({ parts }, { tools }) => {
    parts.tooling.tools.acknowledge(tools);
    return ok(null);
  }),

  'mcp.check': withAgent(async ({ agent: { definition } }, { text }, { baseEnv, dataFolder }) => {
    const environment = agentEnvironment(await baseEnv(), definition);
    if (!environment.ok) return environment;
    const variables = serverVariables(environment.value.env, { dataFolder, folder: definition.folder });
    return variables.ok ? ok(checkMcpText(text, { ...definition, env: variables.value })) : variables;
  }),

  // A new server may take long to connect. How that ends arrives as a push.
  'mcp.save': withAgent(async ({ parts, agent }, { text, base, leaveSecretsIn }, { fleet }) => {
    const saved = parts.tooling.trust.save({ text, base, leaveSecretsIn });
    if (!saved.ok) return saved;
    if (saved.value !== text) {
      // A kept secret may have a new value while the file reads as before.
      const sharing = fleet.runners
        .values()
        .filter((other) => other.agent.definition.folder === agent.definition.folder);
      for (const other of sharing) void other.parts.tooling.servers?.retryNow();
    }
    for (const [from, to] of renamedServers(base ?? '', saved.value)) parts.tooling.tools.renamed(from, to);
    return ok(await scopeOverview(parts.tooling));
  }),

  'mcp.test': withAgent(({ parts }, { server, text }) => testAgentServer(parts.tooling, server, text)),

  'mcp.reconnect': withAgent(async ({ parts }, { server }) => {
    await parts.tooling.servers?.retryNow(server);
    return ok(await scopeOverview(parts.tooling));
  }),

  'trust.review': withAgent(({ parts }) => ok(parts.tooling.trust.review())),

  'trust.accept': withAgent(({ parts }, { token }) => {
    const { trust, tools } = parts.tooling;
    const inUse = (): string => trust.current.record.inUse[MCP_FILE] ?? '';
    const before = inUse();
    const accepted = trust.accept(token);
    for (const [from, to] of renamedServers(before, inUse())) tools.renamed(from, to);
    return accepted;
  }),
};
