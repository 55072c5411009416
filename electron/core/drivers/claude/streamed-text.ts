const FRAGMENT_TEXT = /("(?:text|thinking|partial_json)":)"[^"\\]*(?:\\.[^"\\]*)*"/;

export function withoutStreamedText(line: string): string {
  return line.includes('"content_block_delta"') ? line.replace(FRAGMENT_TEXT, '$1"…"') : line;
}
