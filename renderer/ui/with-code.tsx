import type { ReactElement } from 'react';

/** For a line of plain text, which cannot set a command apart. */
export function withQuotes(sentence: string): string {
  return sentence.replaceAll(/`([^`]+)`/g, '“$1”');
}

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
