import { createScanner } from 'jsonc-parser';
import type { Span } from './diagnostic.ts';
import { MASK, secretMasker, secretsIn, secretsInArgument, secretsOfServer } from './secrets.ts';
import type { ServerConfig } from './server-config.ts';

/**
 * Where secrets stand in a JSON text, in order. It works on tokens, not on a tree, so that nothing comes
 * to light while the text is half typed, or in an entry that is commented out.
 */
export function secretSpans(text: string, isComment = false): Span[] {
  const scanner = createScanner(text, false);
  const spans: Span[] = [];
  const containers: string[] = [];
  let previous = '';
  let isValueOfKey = false;
  while (scanner.getPosition() < text.length) {
    scanner.scan();
    const offset = scanner.getTokenOffset();
    const token = text.slice(offset, scanner.getPosition());
    if (token.trim() === '') continue;
    if (/^\/[/*]/.test(token)) {
      // After a colon the slashes are a URL's.
      const inner = token.replace(/(?<!:)\/[/*]/g, '  ');
      if (!isComment)
        spans.push(...secretSpans(inner, true).map((span) => ({ ...span, offset: span.offset + offset })));
      continue;
    }
    if (token === '{' || token === '[') containers.push(isValueOfKey ? previous : '');
    if (token === '}' || token === ']') containers.pop();
    if (token.startsWith('"')) {
      const value = scanner.getTokenValue();
      const secrets = secretsOfToken(value, previous, isValueOfKey, containers.at(-1));
      spans.push(...spansInToken(token, offset, secrets));
      previous = value;
    }
    isValueOfKey = token === ':';
  }
  return spans;
}

export function maskText(text: string): string {
  let from = 0;
  const pieces = secretSpans(text).map(({ offset, length }) => {
    const before = text.slice(from, offset);
    from = offset + length;
    return before + MASK;
  });
  return pieces.join('') + text.slice(from);
}

/** A server's command line or URL, for a card or a review. */
export function describeServer(config: ServerConfig): string {
  const isLocal = (config.type ?? 'stdio') === 'stdio' && config.command !== undefined;
  const line = isLocal ? [config.command, ...(config.args ?? [])].join(' ') : (config.url ?? '');
  return secretMasker(secretsOfServer(config))(line);
}

function secretsOfToken(
  value: string,
  previous: string,
  isValueOfKey: boolean,
  container: string | undefined,
): string[] {
  if (!isValueOfKey) return secretsInArgument(value, container === 'args' ? previous : '');
  const isVariable = container === 'env' || container === 'headers';
  return isVariable ? secretsIn(previous, value) : secretsInArgument(value, `--${previous}`);
}

function spansInToken(token: string, offset: number, secrets: string[]): Span[] {
  if (secrets.length === 0) return [];
  const found = secrets
    .map((secret) => JSON.stringify(secret).slice(1, -1))
    .map((raw) => ({ raw, at: token.indexOf(raw) }));
  // One that is spelt with unusual escapes cannot be told from the rest of its string.
  if (found.some(({ at }) => at === -1))
    return [{ offset: offset + 1, length: token.length - (token.endsWith('"') ? 2 : 1) }];
  const start = Math.min(...found.map(({ at }) => at));
  const end = Math.max(...found.map(({ raw }) => token.lastIndexOf(raw) + raw.length));
  return [{ offset: offset + start, length: end - start }];
}

export function maskValue(name: string, value: string): string {
  return secretMasker(secretsIn(name, value))(value);
}
