import type { scopeMethods } from '../../../../shared/api/scope.ts';
import { renamedServers } from '../../../../shared/mcp/renamed-servers.ts';
import { ok } from '../../../../shared/problem.ts';
import { agentEnvironment } from '../../scope/agent-environment.ts';
import { checkMcpText } from '../../scope/check-mcp-text.ts';
import { scopeOverview } from '../../supervisor/tooling/overview.ts';
import { testAgentServer } from '../../supervisor/tooling/test-agent-server.ts';
import { type Handlers, withAgent } from '../app.ts';

export const scopeHandlers: Handlers<keyof typeof scopeMethods> = {
  'scope.overview': withAgent(async ({ parts }) => ok(await scopeOverview(parts.tooling))),

  'scope.acknowledge': withAgent(({ parts }, { tools }) => {
    parts.tooling.tools.acknowledge(tools);
    return ok(null);
  }),

  'mcp.check': withAgent(async ({ agent: { definition } }, { text }, { baseEnv }) => {
    const environment = agentEnvironment(await baseEnv(), definition);
    return environment.ok ? ok(checkMcpText(text, { ...definition, env: environment.value.env })) : environment;
  }),

  // A new server may take long to connect. How that ends arrives as a push.
  'mcp.save': withAgent(async ({ parts }, { text, base }) => {
    const saved = parts.tooling.trust.save({ text, base });
    if (!saved.ok) return saved;
    for (const [from, to] of renamedServers(base ?? '', text)) parts.tooling.tools.renamed(from, to);
    return ok(await scopeOverview(parts.tooling));
  }),

  'mcp.test': withAgent(({ parts }, { server, text }) => testAgentServer(parts.tooling, server, text)),

  'mcp.reconnect': withAgent(async ({ parts }, { server }) => {
    await parts.tooling.servers?.retryNow(server);
    return ok(await scopeOverview(parts.tooling));
  }),

  'trust.review': withAgent(({ parts }) => ok(parts.tooling.trust.review())),

  'trust.accept': withAgent(({ parts }, { token }) => parts.tooling.trust.accept(token)),
};
