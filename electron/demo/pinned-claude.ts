import { existsSync } from 'node:fs';
import path from 'node:path';

/** The `claude` among a checkout's development dependencies. An installed Tickwork has none. */
export function findPinnedClaude(): string | null {
  // Two folders up from both the source and the bundle. The package gives its binary this name on every system.
  const claude = path.join(import.meta.dirname, '../../node_modules/@anthropic-ai/claude-code/bin/claude.exe');
  return existsSync(claude) ? claude : null;
}
