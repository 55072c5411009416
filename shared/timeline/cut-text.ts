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

/** A summary is shown as one plain line, where Markdown's headings, bold, code, bullets and tables would be noise. */
export function withoutMarks(summary: string): string {
  return beforeTable(summary)
    .replaceAll(/(?<=[.:]) [-*] /g, ' ')
    .replaceAll(/(?<!\S)(\*\*|`)(\w[^*`]*)\1/g, '$2');
}

/** A table's head has as many bars as the rule under it, which tells them from a bar in the words before. */
function beforeTable(summary: string): string {
  const rule = /\|(?: ?:?-{3,}:? ?\|)+/.exec(summary);
  if (rule === null) return summary.replace(/^#{1,6} /, '').replaceAll(/ #{2,6} /g, ' ');
  const words = summary
    .slice(0, rule.index)
    .split('|')
    .slice(0, 1 - rule[0].split('|').length);
  return words.join('|').trimEnd() || summary;
}
