import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { EditorView, highlightSpecialChars } from '@codemirror/view';
import { tags } from '@lezer/highlight';

const tint = (colour: string, percent: number): string =>
  `color-mix(in srgb, var(--color-${colour}) ${percent}%, transparent)`;

export const DIFF_LOOK = [
  EditorView.lineWrapping,
  // Characters that turn the text around, or take no room, must not hide from a reviewer.
  highlightSpecialChars(),
  EditorView.theme({
    '&': { fontSize: '12px' },
    '&.cm-merge-b': { borderLeft: '1px solid var(--color-line)' },
    '&.cm-focused': { outline: 'none' },
    '.cm-scroller': { fontFamily: 'var(--font-mono)', fontVariantLigatures: 'none', lineHeight: '20px' },
    '.cm-content': { padding: '0' },
    '.cm-line': { padding: '0 12px 0 22px', position: 'relative' },
    '.cm-line::before': { position: 'absolute', left: '7px', color: 'var(--color-muted)' },
    '.cm-line.is-added::before': { content: '"+"' },
    '.cm-line.is-removed::before': { content: '"−"' },
    // The library tints lines too, and takes a blank one between two changes for changed.
    '&.cm-editor .cm-changedLine': { backgroundColor: 'transparent' },
    '&.cm-editor .cm-scroller .is-added': { backgroundColor: tint('good-mark', 12) },
    '&.cm-editor .cm-scroller .is-removed': { backgroundColor: tint('bad-mark', 12) },
    '.cm-line.is-picked': { boxShadow: 'inset 2px 0 var(--color-accent)' },
    // A syntax colour has too little contrast on the stronger tint.
    '.is-word, .is-word *': { color: 'var(--color-ink)', borderRadius: '2px' },
    '.is-added .is-word': { backgroundColor: tint('good-mark', 28) },
    '.is-removed .is-word': { backgroundColor: tint('bad-mark', 28) },
    '.cm-gutters': { background: 'none', border: 'none', color: 'var(--color-muted)', userSelect: 'none' },
    '.cm-gutterElement': { minWidth: '40px', padding: '0 7px', textAlign: 'right' },
    '.is-number': { cursor: 'pointer' },
    '&.cm-editor .cm-scroller .is-number:hover': {
      backgroundColor: 'var(--color-accent)',
      color: 'var(--color-on-accent)',
    },
    '.is-fold': { backgroundColor: tint('accent', 8) },
    '.cm-gutterElement.is-fold': { lineHeight: '26px' },
    'button.is-fold': {
      display: 'block',
      width: '100%',
      padding: '3px 22px',
      textAlign: 'left',
      fontFamily: 'var(--font-sans)',
      color: 'var(--color-muted)',
      outlineOffset: '-2px',
    },
    'button.is-fold:hover': { color: 'var(--color-accent)' },
    '.cm-specialChar': { color: 'var(--color-bad)' },
    '.cm-mergeSpacer': { backgroundColor: tint('hover', 45) },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: [tags.keyword, tags.tagName, tags.meta], color: 'var(--color-violet)' },
      { tag: [tags.string, tags.regexp, tags.monospace], color: 'var(--color-good)' },
      {
        tag: [tags.function(tags.variableName), tags.definition(tags.propertyName), tags.attributeName, tags.link],
        color: 'var(--color-accent)',
      },
      { tag: [tags.number, tags.bool, tags.null, tags.atom], color: 'var(--color-warn)' },
      { tag: [tags.typeName, tags.className], color: 'var(--color-teal)' },
      { tag: tags.comment, color: 'var(--color-muted)' },
      { tag: tags.heading, color: 'var(--color-accent)', fontWeight: '600' },
    ]),
  ),
];
