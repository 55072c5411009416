import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  type CompletionResult,
  moveCompletionSelection,
} from '@codemirror/autocomplete';
import type { Extension, Range } from '@codemirror/state';
import { Decoration, EditorView, keymap, tooltips } from '@codemirror/view';
import { mentionsIn, type Toolbox } from '../../../shared/agent/prompt-advice.ts';

/** With fewer letters, ordinary words would keep opening the list. */
const LETTERS_TO_COMPLETE = 3;

const TOOL_MARK = Decoration.mark({ class: 'text-accent' });
const WARNING_MARK = Decoration.mark({ class: 'underline decoration-warn-mark decoration-wavy underline-offset-3' });
const CHANGED_MARK = Decoration.mark({ class: 'bg-good-mark/14' });

const LIST_LOOK = EditorView.theme({
  '.cm-tooltip.cm-tooltip-autocomplete > ul': { fontFamily: 'var(--font-mono)', padding: '3px' },
  '.cm-tooltip.cm-tooltip-autocomplete > ul > li': { padding: '4px 8px', borderRadius: '4px' },
  '.cm-tooltip-autocomplete ul li[aria-selected]': { background: 'var(--color-hover)', color: 'var(--color-ink)' },
  '.cm-completionMatchedText': { textDecoration: 'none', color: 'var(--color-accent)' },
  '.cm-completionDetail': { fontFamily: 'var(--font-sans)', fontStyle: 'normal', color: 'var(--color-muted)' },
});

/** Colours the agent's tools, underlines those it cannot call, and tints the lines that the saved prompt lacks. */
export function promptMarks(saved: string, toolbox: Toolbox): Extension {
  const savedLines = new Set(saved.split(/\r?\n/));
  return EditorView.decorations.compute(['doc'], ({ doc }) => {
    const marks: Range<Decoration>[] = mentionsIn(doc.toString(), toolbox).map(({ from, to, warning }) =>
      (warning === null ? TOOL_MARK : WARNING_MARK).range(from, to),
    );
    for (let number = 1; number <= doc.lines; number += 1) {
      const { text, from, to } = doc.line(number);
      if (text !== '' && !savedLines.has(text)) marks.push(CHANGED_MARK.range(from, to));
    }
    return Decoration.set(marks, true);
  });
}

/** Tab takes a name. Enter does only after an arrow key, since in prose it usually means a new line. */
export function toolCompletion({ tools }: Toolbox): Extension {
  const complete = (context: CompletionContext): CompletionResult | null => {
    const { from, text } = context.matchBefore(/[\w-]+/) ?? { from: context.pos, text: '' };
    if (!context.explicit && text.length < LETTERS_TO_COMPLETE) return null;
    const options = tools
      .map(({ name, label, source, isOff }) => ({
        label: text.startsWith('mcp_') ? name : label,
        detail: isOff ? `${source} · off` : source,
      }))
      .filter(({ label }) => label.startsWith(text) && label !== text);
    return { from, options };
  };
  const takeFirst = (view: EditorView): boolean =>
    acceptCompletion(view) || (moveCompletionSelection(true)(view) && acceptCompletion(view));
  return [
    autocompletion({ override: [complete], icons: false, selectOnOpen: false, interactionDelay: 0 }),
    keymap.of([{ key: 'Tab', run: takeFirst }]),
    tooltips({ position: 'fixed' }),
    LIST_LOOK,
  ];
}
