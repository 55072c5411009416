import { toJsxRuntime } from 'hast-util-to-jsx-runtime';
import { common, createLowlight } from 'lowlight';
import type { ReactNode } from 'react';
import { Fragment, jsx, jsxs } from 'react/jsx-runtime';

/** Highlighting more than this at once would hold up the window. */
const MAX_LENGTH = 20_000;

const lowlight = createLowlight(common);

/** Builds elements from a syntax tree, so that code is never parsed as HTML. */
export function Highlight({ code, language }: { code: string; language: string }): ReactNode {
  if (code.length > MAX_LENGTH || !lowlight.registered(language)) return code;
  return toJsxRuntime(lowlight.highlight(language, code), { Fragment, jsx, jsxs }) as ReactNode;
}
