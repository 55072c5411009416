import { LanguageDescription } from '@codemirror/language';
import { languages } from '@codemirror/language-data';
import { Change, MergeView } from '@codemirror/merge';
import { type Extension, StateEffect, Text } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import { changeStarts, type DiffRow, type Fold, foldsOf, signOf } from '../../../shared/diff/diff-rows.ts';
import { DIFF_LOOK } from './diff-look.ts';
import { foldedRows, unfoldAt } from './folded-rows.ts';
import { type Column, numberGutter, pickRow, rowMarks } from './row-marks.ts';

/** A picked row is kept this far from the edge, so that what surrounds it shows. */
const MARGIN_PX = 90;

export interface DrawnDiff {
  /** Marks a row and brings it into view. */
  pick: (row: DiffRow) => void;
  destroy: () => void;
}

interface DiffDrawing {
  /** It scrolls. */
  parent: HTMLElement;
  path: string;
  rows: DiffRow[];
  isSideBySide: boolean;
  onNumberClick: (row: DiffRow) => void;
}

/** One editor's rows. */
interface Side {
  label: string;
  columns: Column[];
  rows: DiffRow[];
  lines: Map<DiffRow, number>;
  doc: Text;
}

/**
 * The library's own unified view holds removed lines in widgets, which have no numbers and are drawn whole however
 * long they are. So that one is a plain editor with both sides' lines in it.
 */
export function drawDiff({ parent, path, rows, isSideBySide, onNumberClick }: DiffDrawing): DrawnDiff {
  const folds = foldsOf(rows);
  const configOf = (side: Side): { doc: Text; extensions: Extension } => ({
    doc: side.doc,
    extensions: extensionsOf(side, folds, onNumberClick, (row) => show(row, false)),
  });
  const editors = new Map<Side, EditorView>();
  let drawn: MergeView | EditorView;
  if (isSideBySide) {
    const [before, after] = [sideOf('Before', rows, ['oldNumber']), sideOf('After', rows, ['newNumber'])];
    const diffConfig = { override: () => changesOf(rows) };
    const config = { parent, diffConfig, gutter: false, highlightChanges: false };
    drawn = new MergeView({ ...config, a: configOf(before), b: configOf(after) });
    editors.set(before, drawn.a).set(after, drawn.b);
  } else {
    const hasOwn = (column: Column): boolean => rows.some((row) => row[column] !== null);
    const both = sideOf('Changes', rows, (['oldNumber', 'newNumber'] as const).filter(hasOwn));
    drawn = new EditorView({ parent, ...configOf(both) });
    editors.set(both, drawn);
  }

  function show(row: DiffRow, isPicked: boolean): void {
    for (const [{ lines, doc }, view] of editors) {
      const line = lines.get(row);
      const effects: StateEffect<unknown>[] = isPicked ? [pickRow.of(row)] : [];
      if (line !== undefined) {
        const { from } = doc.line(line);
        effects.push(unfoldAt.of(from));
        if (isPicked) effects.push(EditorView.scrollIntoView(from, { yMargin: MARGIN_PX }));
      }
      view.dispatch({ effects });
    }
  }

  void LanguageDescription.matchFilename(languages, path.slice(path.lastIndexOf('/') + 1))
    ?.load()
    .then((language) => {
      for (const view of editors.values()) view.dispatch({ effects: StateEffect.appendConfig.of(language) });
    });
  return {
    pick: (row) => show(row, true),
    destroy() {
      editors.clear();
      drawn.destroy();
    },
  };
}

function sideOf(label: string, all: DiffRow[], columns: Column[]): Side {
  const rows = all.filter((row) => columns.some((column) => row[column] !== null));
  const lines = new Map(rows.map((row, at) => [row, at + 1]));
  return { label, columns, rows, lines, doc: Text.of([...rows.map(({ text }) => text), '']) };
}

function extensionsOf(
  { label, columns, rows, lines }: Side,
  folds: Fold[],
  onNumberClick: (row: DiffRow) => void,
  onUnfold: (row: DiffRow) => void,
): Extension {
  return [
    DIFF_LOOK,
    EditorView.editable.of(false),
    EditorView.contentAttributes.of({ 'aria-label': label, 'aria-readonly': 'true' }),
    rowMarks(rows),
    columns.map((column) => numberGutter(rows, column, onNumberClick)),
    foldedRows(folds, (row) => lines.get(row) ?? 1, onUnfold),
  ];
}

/** The changes in characters, by which the library keeps the two sides level. */
function changesOf(rows: DiffRow[]): Change[] {
  const starts = new Set(changeStarts(rows));
  const changes: Change[] = [];
  let [oldAt, newAt, oldFrom, newFrom] = [0, 0, 0, 0];
  for (const [at, row] of rows.entries()) {
    if (starts.has(at)) [oldFrom, newFrom] = [oldAt, newAt];
    if (row.oldNumber !== null) oldAt += row.text.length + 1;
    if (row.newNumber !== null) newAt += row.text.length + 1;
    const next = rows[at + 1];
    if (signOf(row) !== ' ' && (!next || signOf(next) === ' '))
      changes.push(new Change(oldFrom, oldAt, newFrom, newAt));
  }
  return changes;
}
