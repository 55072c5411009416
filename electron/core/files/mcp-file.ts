import { join } from 'node:path';
import { problemOf } from '../../../shared/mcp/diagnostic.ts';
import { MCP_FILE, parseMcpFile } from '../../../shared/mcp/parse-file.ts';
import type { Problem, Result } from '../../../shared/problem.ts';
import { readTextFile } from './read-text-file.ts';

export function readMcpText(folder: string): Result<string | null> {
  return readTextFile(join(folder, MCP_FILE));
}

/** Why the folder's file cannot be used at all, or null. */
export function mcpFileProblem(folder: string): Problem | null {
  const text = readMcpText(folder);
  if (!text.ok) return text.problem;
  const { fatal } = parseMcpFile(text.value ?? '');
  return fatal && problemOf(fatal, join(folder, MCP_FILE));
}
