import { type Extension, StateEffect, StateField } from '@codemirror/state';
import { Decoration, type DecorationSet, EditorView, WidgetType } from '@codemirror/view';
import type { DiffRow, Fold } from '../../../shared/diff/diff-rows.ts';
import { counted } from '../../../shared/format.ts';

const FOLD_HEIGHT_PX = 26;

/** Opens the fold that holds this position. */
export const unfoldAt = StateEffect.define<number>();

/** `lineOf` is a row's line in this editor. `onOpen` is to unfold it here, and on the other side too. */
export function foldedRows(folds: Fold[], lineOf: (row: DiffRow) => number, onOpen: (row: DiffRow) => void): Extension {
  return StateField.define<DecorationSet>({
    create: ({ doc }) =>
      Decoration.set(
        folds.map(({ first, last, count }) =>
          Decoration.replace({ block: true, widget: new FoldButton(count, () => onOpen(first)) }).range(
            doc.line(lineOf(first)).from,
            doc.line(lineOf(last)).to,
          ),
        ),
      ),
    update: (folded, { effects }) =>
      effects
        .filter((effect) => effect.is(unfoldAt))
        .reduce((kept, { value }) => kept.update({ filterFrom: value, filterTo: value, filter: () => false }), folded),
    provide: (field) => EditorView.decorations.from(field),
  });
}

class FoldButton extends WidgetType {
  readonly #count: number;
  readonly #open: () => void;

  constructor(count: number, open: () => void) {
    super();
    this.#count = count;
    this.#open = open;
  }

  override get estimatedHeight(): number {
    return FOLD_HEIGHT_PX;
  }

  override toDOM(): HTMLElement {
    const button = document.createElement('button');
    button.className = 'is-fold';
    // The arrow keys open it, and hundreds of stops would bury what follows the diff.
    button.tabIndex = -1;
    button.textContent = `Show ${counted(this.#count, 'unchanged line')}`;
    button.addEventListener('click', this.#open);
    return button;
  }
}
