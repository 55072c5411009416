import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const FOLDER = fileURLToPath(new URL('../fixtures/mcp-files/', import.meta.url));
const NAMES = readdirSync(FOLDER).filter((name) => name.endsWith('.mcp.json'));

export const MCP_FIXTURE_NUMBERS = NAMES.map((name) => name.slice(0, 2));

/** `.mcp.json` in one of the shapes that people write. Its servers do not exist, so never start them. */
export function mcpFixture(number) {
  return readFileSync(FOLDER + NAMES.find((name) => name.startsWith(number)), 'utf8');
}
