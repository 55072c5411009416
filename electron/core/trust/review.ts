import { maskText } from '../../../shared/mcp/masking.ts';
import { MASK, secretsInArgument } from '../../../shared/mcp/secrets.ts';
import type { TrustReview } from '../../../shared/scope/trust-review.ts';
import { digestOf } from '../files/digest.ts';
import { hunksBetween } from '../files/hunks.ts';
import type { Item } from '../interfaces/folder-configuration.ts';
import type { Assessment } from './assess.ts';

const NAMED_IN_SUMMARY = 3;
const NAMED_VALUE = /(?<![\w-])([\w-]+)(?:=|: +)["']?(?:Bearer |Basic )?([\w.+/=-]+)/g;

/** `hide` knows the agent's secrets by their values. */
export function reviewOf(
  assessment: Assessment,
  folder: string,
  hide: (text: string) => string,
): Omit<TrustReview, 'ruleChanges'> | null {
  const { record, onDisk, unapproved } = assessment;
  const summary = summarise(assessment);
  if (summary === null) return null;
  const shown = (file: string, text = ''): string => maskWords(file.endsWith('.json') ? maskText(text) : text, hide);
  return {
    folder,
    isFirst: !record.established,
    summary,
    items: unapproved.map(({ file, kind, name, detail }) => ({ file, kind, name, detail: maskWords(detail, hide) })),
    diffs: filesOf(unapproved).map((file) => ({
      file,
      hunks: hunksBetween(record.inUse[file] ?? '', onDisk[file] ?? '', (text) => shown(file, text)),
    })),
    token: digestOf(unapproved.map(({ digest }) => digest)),
  };
}

export function summarise({ record, unapproved, itemsIn }: Assessment): string | null {
  if (unapproved.length === 0) return null;
  if (!record.established) return `This folder brings ${shorten(unapproved.map(nameOf))}, which would run unasked.`;
  const inUse = Object.entries(record.inUse).flatMap(([file, text]) => itemsIn(file, text));
  const isKnown = (item: Item): boolean =>
    item.kind !== 'hook' && inUse.some((other) => nameOf(other) === nameOf(item));
  const changes = unapproved.map((item) => `${isKnown(item) ? 'alters' : 'adds'} ${nameOf(item)}`);
  return `${shorten(filesOf(unapproved))} changed outside Tickwork: it ${shorten(changes)}.`;
}

/** For commands, scripts and front matter. One word at a time, so that no mask can cover a command. */
function maskWords(text: string, hide: (text: string) => string): string {
  return text
    .replace(NAMED_VALUE, (whole, name: string, value: string) =>
      secretsInArgument(`${name}=${value}`, '').includes(value) ? whole.slice(0, -value.length) + MASK : whole,
    )
    .replace(/[^\s"'`;|&<>()]+/g, hide);
}

function nameOf({ kind, name }: Item): string {
  if (kind === 'file') return `commands in ${name}`;
  return kind === 'hook' ? `a ${name} hook` : `the ${kind} ${name}`;
}

function filesOf(items: Item[]): string[] {
  return [...new Set(items.map(({ file }) => file))];
}

function shorten(phrases: string[]): string {
  const unique = [...new Set(phrases)];
  const more = unique.length - NAMED_IN_SUMMARY;
  return new Intl.ListFormat('en-GB').format(
    more > 0 ? [...unique.slice(0, NAMED_IN_SUMMARY), `${more} more`] : unique,
  );
}
