/** `send_dm`, for `mcp__inbox__send_dm`. Only for display: a server's name may itself hold two underscores. */
export function shortToolName(tool: string): string {
  return tool.replace(/^mcp__.+?__/, '');
}
