import type { EventOf } from '../events.ts';
import { oneLine } from '../format.ts';
import { findBuiltIn } from '../scope/built-in-catalogue.ts';

const MAX_GIST_LENGTH = 200;
/** For the tools whose rules match on another field than the one that tells what a call is about. */
const GIST_FIELDS: Record<string, string> = {
  Agent: 'description',
  TaskCreate: 'subject',
  Glob: 'pattern',
  Grep: 'pattern',
};

type Call = Pick<EventOf<'tool-call'>, 'tool' | 'mcp' | 'input'>;

/** `read_dm` and `inbox · id 5521`; `Edit` and `faq/exports.md`. */
export function describeCall({ tool, mcp, input }: Call, folder: string): { name: string; gist: string } {
  const [, server, ownName] = mcp ? ['', mcp.server, mcp.name] : (/^mcp__(.+?)__(.+)$/.exec(tool) ?? []);
  const subject = input[GIST_FIELDS[tool] ?? findBuiltIn(tool)?.subject?.field ?? ''];
  const parts =
    typeof subject === 'string'
      ? [withinFolder(subject, folder)]
      : Object.entries(input).map(([key, value]) => `${key} ${withinFolder(asText(value), folder)}`);
  return {
    name: ownName ?? (tool === 'Agent' ? 'Subagent' : tool),
    gist: oneLine((server === undefined ? parts : [server, ...parts]).join(' · '), MAX_GIST_LENGTH),
  };
}

export function asText(value: unknown, indent?: number): string {
  return typeof value === 'string' ? value : JSON.stringify(value, null, indent);
}

/** Spells out the characters that would hide or reorder part of what a person is asked to approve. */
export function revealHidden(text: string): string {
  return text.replaceAll(
    /(?![\n\t\u200d])[\p{Cc}\p{Cf}]/gu,
    (found) => `\\u{${(found.codePointAt(0) ?? 0).toString(16)}}`,
  );
}

/** The text with each path inside the folder made relative to it. */
export function withinFolder(text: string, folder: string): string {
  if (folder === '') return text;
  const literal = folder.replaceAll(/[\\^$.*+?()[\]{}|]/g, String.raw`\$&`);
  // Also straight after a colour code, which ends in `m`.
  return text.replaceAll(
    new RegExp(String.raw`(?<=^|[^\w./~-]|\[[\d;]+m)(file://)?${literal}[\\/](?=[\w.@*])`, 'g'),
    '',
  );
}
