import { fail, ok, type Result } from '../problem.ts';
import { isTooDeep } from './json-tree.ts';
import { fromCommandLine } from './paste-command-line.ts';
import { fromJson, type PastedServer } from './paste-json.ts';

const REMEDY = 'Paste a JSON configuration, a `claude mcp add` line, a command or a URL.';
const FENCED = /```[\w-]*[ \t]*\r?\n(.*?)```/s;
const MAX_SNIPPET_CHARACTERS = 100_000;

/** The servers in a snippet from a README or from another client's configuration. */
export function parsePaste(pasted: string): Result<PastedServer[]> {
  if (pasted.length > MAX_SNIPPET_CHARACTERS || isTooDeep(pasted)) {
    return fail('bad-snippet', 'This is too large to be a snippet.', REMEDY);
  }
  const text = (FENCED.exec(pasted)?.[1] ?? pasted).trim();
  const servers = /^([{"[]|\/[/*])/.test(text) ? fromJson(text) : fromCommandLine(text.replace(/^\$ /, ''));
  if (servers === null) return fail('bad-snippet', 'This cannot be parsed. Part of it may be missing.', REMEDY);
  return servers.length > 0 ? ok(servers) : fail('bad-snippet', 'There is no server in this.', REMEDY);
}
