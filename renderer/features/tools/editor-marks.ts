import { type Extension, StateField } from '@codemirror/state';
import { Decoration, type DecorationSet, EditorView, WidgetType } from '@codemirror/view';
import type { Diagnostic } from '../../../shared/mcp/diagnostic.ts';
import { secretSpans } from '../../../shared/mcp/masking.ts';
import { MASK } from '../../../shared/mcp/secrets.ts';
import { describeProblem } from '../../../shared/problem.ts';
import { toEditorOffset } from './editor-text.ts';

const UNDERLINES: Record<Diagnostic['severity'], string> = {
  error: 'underline decoration-bad-mark decoration-wavy underline-offset-3',
  warning: 'underline decoration-warn-mark decoration-wavy underline-offset-3',
  note: 'underline decoration-faint decoration-dotted underline-offset-3',
};

class MaskWidget extends WidgetType {
  override toDOM(): HTMLElement {
    return Object.assign(document.createElement('span'), { textContent: MASK });
  }
}

const COVER = Decoration.replace({ widget: new MaskWidget() });

/** Takes secrets out of the page, not only out of sight. The caret steps over each as over one character. */
export const COVERED_SECRETS = StateField.define<DecorationSet>({
  create: (state) => coversOf(state.doc.toString()),
  update: (covers, change) => (change.docChanged ? coversOf(change.newDoc.toString()) : covers),
  provide: (field) => [
    EditorView.decorations.from(field),
    EditorView.atomicRanges.of((view) => view.state.field(field)),
  ],
});

/** `diagnostics` are those of `fileText`. */
export function underlines(fileText: string, diagnostics: Diagnostic[]): Extension {
  return EditorView.decorations.compute(['doc'], ({ doc }) => {
    const marks = diagnostics.flatMap((diagnostic) => {
      const { offset, length, severity } = diagnostic;
      const from = toEditorOffset(fileText, offset);
      const to = Math.min(toEditorOffset(fileText, offset + length), doc.length);
      const mark = Decoration.mark({ class: UNDERLINES[severity], attributes: { title: describeProblem(diagnostic) } });
      return from < to ? [mark.range(from, to)] : [];
    });
    return Decoration.set(marks, true);
  });
}

function coversOf(text: string): DecorationSet {
  const spans = secretSpans(text).filter(({ length }) => length > 0);
  return Decoration.set(
    spans.map(({ offset, length }) => COVER.range(offset, offset + length)),
    true,
  );
}
