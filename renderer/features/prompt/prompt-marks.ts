import type { Extension, Range } from '@codemirror/state';
import { Decoration, EditorView } from '@codemirror/view';

/** Tool names are written in snake_case, and ordinary words are not. */
const TOOL_LIKE = /(?<![\w./-])[a-z][a-z0-9]*(?:_+[a-z0-9]+)+(?![\w/-]|\.\w)/g;

const TOOL_MARK = Decoration.mark({ class: 'text-accent' });
const CHANGED_MARK = Decoration.mark({ class: 'bg-good-mark/14' });

/** Colours tool names, and tints the lines that the saved prompt does not have. */
export function promptMarks(saved: string): Extension {
  const savedLines = new Set(saved.split(/\r?\n/));
  return EditorView.decorations.compute(['doc'], ({ doc }) => {
    const marks: Range<Decoration>[] = [];
    for (let number = 1; number <= doc.lines; number += 1) {
      const { text, from, to } = doc.line(number);
      if (text !== '' && !savedLines.has(text)) marks.push(CHANGED_MARK.range(from, to));
      for (const { 0: name, index } of text.matchAll(TOOL_LIKE)) {
        marks.push(TOOL_MARK.range(from + index, from + index + name.length));
      }
    }
    return Decoration.set(marks, true);
  });
}
