import type { scopeMethods } from '../../../../shared/api/scope.ts';
import { MCP_FILE } from '../../../../shared/mcp/parse-file.ts';
import { ok } from '../../../../shared/problem.ts';
import type { Fleet } from '../../fleet/fleet.ts';
import { agentFinder, type Handlers, NO_SUCH_AGENT } from './handler.ts';

export function scopeHandlers(fleet: Fleet): Handlers<keyof typeof scopeMethods> {
  const withAgent = agentFinder(fleet);
  return {
    'scope.overview': withAgent(async ({ serverFile }) => ok(await serverFile.overview())),
    'scope.acknowledge': withAgent(({ servers }, { tools }) => {
      servers.tools.acknowledge(tools);
      return ok(null);
    }),
    'mcp.check': withAgent(({ serverFile }, { text }) => serverFile.check(text)),
    // A new server may take long to connect. How that ends arrives as a push.
    'mcp.save': withAgent(async ({ serverFile, definition }, { text, base, leaveSecretsIn }) => {
      const saved = serverFile.save({ text, base, leaveSecretsIn });
      if (!saved.ok) return saved;
      if (saved.value !== text) {
        // A kept secret may have a new value while the file reads as before.
        const sharing = fleet.agents.filter((other) => other.definition().folder === definition().folder);
        for (const { servers } of sharing) void servers.retryNow();
      }
      return ok(await serverFile.overview());
    }),
    'mcp.test': withAgent(({ serverFile }, { server, text }) => serverFile.test(server, text)),
    'mcp.reconnect': withAgent(async ({ servers, serverFile }, { server }) => {
      await servers.retryNow(server);
      return ok(await serverFile.overview());
    }),
    // A review is masked one word at a time, so that no mask can cover a command.
    'trust.review': ({ agentId }) => {
      const agent = fleet.get(agentId);
      return agent ? ok(agent.trust.review()) : NO_SUCH_AGENT;
    },
    'trust.accept': withAgent(({ trust, servers }, { token }) => {
      const inUse = (): string => trust.current.record.inUse[MCP_FILE] ?? '';
      const before = inUse();
      const accepted = trust.accept(token);
      servers.tools.followRenames(before, inUse());
      return accepted;
    }),
  };
}
