const MCP_PREFIX = 'mcp__';

/** The name by which the model, the rules and the timeline know a server's tool. */
export function mcpToolName(server: string, tool: string): string {
  return `${mcpToolPrefix(server)}${normaliseName(tool)}`;
}

export function mcpToolPrefix(server: string): string {
  return `${MCP_PREFIX}${normaliseName(server)}__`;
}

export function isMcpTool(name: string): boolean {
  return name.startsWith(MCP_PREFIX);
}

/** Claude Code turns each odd character into `_`, so `a.b` and `a b` are the same name to it. */
export function normaliseName(name: string): string {
  return name.replace(/[^\w-]/g, '_');
}

/** The server through which Tickwork offers its own tools. */
export const OWN_SERVER = 'tickwork';
