import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { FolderFacts, Transcript } from '../../../shared/api/folder.ts';
import { problemOf } from '../../../shared/mcp/diagnostic.ts';
import { MCP_FILE, parseMcpFile } from '../../../shared/mcp/parse-file.ts';
import { fail, ok, type Result } from '../../../shared/problem.ts';
import { suggestCheck } from '../checks/suggest-check.ts';
import { readEnvFile } from '../files/env-file.ts';
import { identifyFolder } from '../files/identify-folder.ts';
import { readTextFile } from '../files/read-text-file.ts';
import { realPath } from '../files/real-path.ts';
import { resolveFolder } from '../fleet/check-definition.ts';
import type { Transcripts } from '../interfaces/driver.ts';
import { hasConversation } from '../store/conversations.ts';
import type { Database } from '../store/database.ts';

export interface TranscriptNeeds {
  database: Database;
  transcripts: Pick<Transcripts, 'homeOf' | 'list'>;
  baseEnv: () => Promise<Record<string, string>>;
}

/** The conversations of these agents are left out. */
export async function inspectFolder(
  written: string,
  agentIds: number[],
  needs: TranscriptNeeds,
): Promise<Result<FolderFacts>> {
  const resolved = resolveFolder(written);
  if (!resolved.ok) return resolved;
  const found = identifyFolder(resolved.value);
  if (!found.ok) return fail('bad-folder', found.problem.cause, 'Create it, or choose another folder.');

  const folder = realPath(resolved.value);
  return ok({
    servers: readFact(join(folder, MCP_FILE), serverNames),
    variables: readFact(join(folder, '.env'), (_text, path) => {
      const variables = readEnvFile(path);
      return variables.ok ? ok(Object.keys(variables.value)) : variables;
    }),
    instructionLines: readFact(join(folder, 'CLAUDE.md'), (text) => ok(text.match(/.*\r?\n|.+/g)?.length ?? 0)),
    isInRepository: isInRepository(folder),
    check: suggestCheck(folder),
    transcripts: await listOwnTranscripts(folder, agentIds, needs),
  });
}

async function listOwnTranscripts(
  folder: string,
  agentIds: number[],
  { baseEnv, database, transcripts }: TranscriptNeeds,
): Promise<Transcript[]> {
  const isUsers = (sessionId: string): boolean => !agentIds.some((id) => hasConversation(database, id, sessionId));
  return transcripts.list(folder, transcripts.homeOf(await baseEnv()), isUsers);
}

function readFact<Fact>(path: string, read: (text: string, path: string) => Result<Fact>): Result<Fact> | null {
  const text = readTextFile(path);
  if (!text.ok) return text;
  return text.value === null ? null : read(text.value, path);
}

function serverNames(text: string): Result<string[]> {
  const { fatal, servers } = parseMcpFile(text);
  return fatal ? { ok: false, problem: problemOf(fatal, MCP_FILE) } : ok(servers.map(({ name }) => name));
}

function isInRepository(folder: string): boolean {
  return existsSync(join(folder, '.git')) || (dirname(folder) !== folder && isInRepository(dirname(folder)));
}
