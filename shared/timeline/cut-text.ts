/** So that one enormous line is cut as well. */
const CHARACTERS_PER_LINE = 200;

/** The start of a text, and how many lines are not shown in full. */
export function cutText(text: string, maxLines: number): { shown: string; linesLeft: number } {
  const whole = text.trimEnd();
  const shown = whole
    .slice(0, maxLines * CHARACTERS_PER_LINE)
    .split('\n', maxLines)
    .join('\n');
  if (shown.length === whole.length) return { shown, linesLeft: 0 };
  return { shown: shown.toWellFormed(), linesLeft: whole.slice(shown.length + 1).split('\n').length };
}

/** A summary is shown as one plain line, where Markdown's bold, code, bullets and tables would be noise. */
export function withoutMarks(summary: string): string {
  return summary
    .replace(/ (?:\| [^|]* )+\| \| ?:?-{3}.*/, '')
    .replaceAll(/(?<=[.:]) [-*] /g, ' ')
    .replaceAll(/(?<!\S)(\*\*|`)(\w[^*`]*)\1/g, '$2');
}
