import { type Extension, type Range, StateEffect, StateField } from '@codemirror/state';
import { type BlockInfo, Decoration, type DecorationSet, EditorView, gutter, GutterMarker } from '@codemirror/view';
import { changedWords } from '../../../shared/diff/changed-words.ts';
import { type DiffRow, signOf } from '../../../shared/diff/diff-rows.ts';

export type Column = 'oldNumber' | 'newNumber';

const CLASSES = { '+': 'is-added', '-': 'is-removed', ' ': '' };
const MAX_WRAP_INDENT = 12;
const WORD = Decoration.mark({ class: 'is-word' });

export const pickRow = StateEffect.define<DiffRow | null>();

const pickedRow = StateField.define<DiffRow | null>({
  create: () => null,
  update: (row, { effects }) => effects.reduce((kept, effect) => (effect.is(pickRow) ? effect.value : kept), row),
});

/** Tints the changed lines and words of an editor whose lines are `rows`. Only what is in view is worked out. */
export function rowMarks(rows: DiffRow[]): Extension {
  const words = new Map<DiffRow, [number, number][]>();
  function draw(view: EditorView): DecorationSet {
    const { doc } = view.state;
    const marks: Range<Decoration>[] = [];
    for (const { from } of view.viewportLineBlocks) {
      const row = rows[doc.lineAt(from).number - 1];
      if (!row) continue;
      const classes = `${CLASSES[signOf(row)]} ${row === view.state.field(pickedRow) ? 'is-picked' : ''}`.trim();
      const style = `text-indent: ${wrapIndent(row.text)}ch hanging`;
      marks.push(Decoration.line({ class: classes, attributes: { style } }).range(from));
      const spans = words.get(row) ?? changedWords(row.text, row.counterparts);
      words.set(row, spans);
      marks.push(...spans.map(([start, end]) => WORD.range(from + start, from + end)));
    }
    return Decoration.set(marks, true);
  }
  return [pickedRow, EditorView.outerDecorations.of(draw)];
}

/** What wraps starts further in than its line, so that the shape of the code survives a narrow column. */
function wrapIndent(text: string): number {
  return Math.min(MAX_WRAP_INDENT, text.length - text.trimStart().length + 2);
}

export function numberGutter(rows: DiffRow[], column: Column, onClick: (row: DiffRow) => void): Extension {
  const rowAt = (view: EditorView, { from }: BlockInfo): DiffRow | undefined =>
    rows[view.state.doc.lineAt(from).number - 1];
  return gutter({
    initialSpacer: () => new Cell(String(rows.length), ''),
    lineMarker(view, line) {
      const row = rowAt(view, line);
      return row ? new Cell(String(row[column] ?? ''), `is-number ${CLASSES[signOf(row)]}`) : null;
    },
    widgetMarker: (_view, _widget, { length }) => (length > 0 ? new Cell('⋯', 'is-fold') : null),
    domEventHandlers: {
      click(view, line, { target }) {
        const row = rowAt(view, line);
        if (row && target instanceof Element && target.matches('.is-number')) onClick(row);
        return true;
      },
    },
  });
}

class Cell extends GutterMarker {
  readonly #text: string;
  override elementClass: string;

  constructor(text: string, elementClass: string) {
    super();
    this.#text = text;
    this.elementClass = elementClass;
  }

  override eq(other: Cell): boolean {
    return other.#text === this.#text && other.elementClass === this.elementClass;
  }

  override toDOM(): Node {
    return document.createTextNode(this.#text);
  }
}
