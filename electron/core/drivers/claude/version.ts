/**
 * The oldest on which `npm run test:compat` passes. Older ones fail in silence: with 2.1.339 a forked skill that is
 * stopped at a limit reads as an idle tick, and 2.1.190 lets tools run once the host is gone.
 */
export const MINIMUM_CLAUDE_VERSION = '2.1.340';

/** From the output of `claude --version`, such as `2.1.358 (Claude Code)`. */
export function parseVersion(output: string): string | null {
  return /^(\d+\.\d+\.\d+)\S*(?: \(Claude Code\))?\s*$/m.exec(output)?.[1] ?? null;
}

export function isSupportedVersion(version: string): boolean {
  return version.localeCompare(MINIMUM_CLAUDE_VERSION, 'en', { numeric: true }) >= 0;
}
