import type { ReactElement } from 'react';

/** A command in backquotes is set apart, and one click selects it. */
export function withCode(sentence: string): (ReactElement | string)[] {
  return sentence.split(/`([^`\n]+)`/).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <code key={index} className="rounded-sm bg-hover px-1 py-px text-sm text-ink select-all">
        {part}
      </code>
    ),
  );
}
