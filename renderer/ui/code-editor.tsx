import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { Compartment, type Extension } from '@codemirror/state';
import { EditorView, keymap } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { type ReactElement, useEffectEvent, useLayoutEffect, useRef } from 'react';

const LOOK = [
  EditorView.lineWrapping,
  EditorView.theme({
    '&': { height: '100%', fontSize: '12px' },
    '&.cm-focused': { outline: 'none' },
    '.cm-scroller': { fontFamily: 'var(--font-mono)', fontVariantLigatures: 'none', lineHeight: '20px' },
    '.cm-content': { padding: '10px 0', caretColor: 'var(--color-ink)' },
    '.cm-line': { padding: '0 12px' },
    '.cm-placeholder': { color: 'var(--color-muted)' },
    '.cm-tooltip': { background: 'var(--color-card)', border: '1px solid var(--color-line)', borderRadius: '6px' },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.propertyName, color: 'var(--color-accent)' },
      { tag: [tags.number, tags.bool, tags.null], color: 'var(--color-warn)' },
      { tag: tags.comment, color: 'var(--color-muted)' },
    ]),
  ),
];

const callersExtensions = new Compartment();
const NO_EXTENSIONS: Extension = [];

interface CodeEditorProps {
  label: string;
  value: string;
  onChange: (value: string) => void;
  /** For Ctrl-S and Ctrl-Enter. */
  onSave?: () => unknown;
  /** A new value reconfigures the editor, so keep it stable. */
  extensions?: Extension;
  /** Gives it its height. */
  className?: string;
}

/** CodeMirror is large: import this only from a module that is loaded lazily. */
export function CodeEditor({
  label,
  value,
  onChange,
  onSave,
  extensions = NO_EXTENSIONS,
  className = '',
}: CodeEditorProps): ReactElement {
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);

  const readValue = useEffectEvent(() => value);
  const readExtensions = useEffectEvent(() => extensions);
  const report = useEffectEvent((text: string) => {
    if (text !== value) onChange(text);
  });
  const save = useEffectEvent(() => {
    onSave?.();
    return true;
  });

  useLayoutEffect(() => {
    const view = new EditorView({
      parent: host.current ?? undefined,
      doc: readValue(),
      extensions: [
        LOOK,
        history(),
        keymap.of([
          { key: 'Mod-s', run: () => save() },
          { key: 'Mod-Enter', run: () => save() },
          ...defaultKeymap,
          ...historyKeymap,
        ]),
        EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
        EditorView.updateListener.of((update) => {
          const isTyped = update.docChanged && !update.transactions.some((change) => change.isUserEvent('outside'));
          if (isTyped) report(update.state.doc.toString());
        }),
        callersExtensions.of(readExtensions()),
      ],
    });
    editor.current = view;
    return () => {
      view.destroy();
    };
  }, [label]);

  useLayoutEffect(() => {
    const view = editor.current;
    if (view === null || view.state.toText(value).eq(view.state.doc)) return;
    view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: value }, userEvent: 'outside' });
  }, [value]);

  useLayoutEffect(() => {
    const view = editor.current;
    if (view === null || callersExtensions.get(view.state) === extensions) return;
    view.dispatch({ effects: callersExtensions.reconfigure(extensions) });
  }, [extensions]);

  return <div ref={host} className={`overflow-hidden card focus-within:border-accent ${className}`} />;
}
