import { isMcpTool, mcpToolPrefix } from '../mcp/tool-name.ts';
import { parseRules } from './rule.ts';
import type { ToolRules } from './tool-rules.ts';

/** The rules that restrict a server which is not among these. With its name misspelt, the real one is left open. */
export function rulesForAbsentServers({ ask, off }: ToolRules, servers: string[]): string[] {
  const prefixes = servers.map(mcpToolPrefix);
  const fits = (name: string, prefix: string): boolean => {
    const [stem = ''] = name.split('*');
    return `${name}__`.startsWith(prefix) || (stem !== name && prefix.startsWith(stem));
  };
  return [...parseRules(off), ...parseRules(ask)]
    .filter(({ name }) => isMcpTool(name) && !prefixes.some((prefix) => fits(name, prefix)))
    .map(({ text }) => text);
}
