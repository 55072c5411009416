const WILDCARD = /(?<!\\)\*/;

/** `*` stands for any text and `\*` for a star. No regular expression, so an agent's input cannot make it slow. */
export function matchesWildcard(pattern: string, text: string): boolean {
  const [first = '', ...pieces] = pattern.split(WILDCARD).map((piece) => piece.replaceAll('\\*', '*'));
  const last = pieces.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;

  let position = first.length;
  for (const piece of pieces) {
    const found = text.indexOf(piece, position);
    if (found === -1) return false;
    position = found + piece.length;
  }
  return text.length - last.length >= position && text.endsWith(last);
}

export function escapeWildcards(text: string): string {
  return text.replaceAll('*', '\\*');
}
