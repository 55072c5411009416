import Anser from 'anser';

export interface AnsiSpan {
  text: string;
  /** One of the eight names, such as `red`, so that each theme can pick a shade that is readable. */
  colour: string | null;
  isBold: boolean;
}

/** Titles and links (OSC), whose text is not for the reader. */
// eslint-disable-next-line no-control-regex -- escape sequences are made of control characters
const COMMANDS_TO_TERMINAL = /\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)/g;

/** A command's output as runs of plain text. Only colour and weight survive of its escape sequences. */
export function ansiSpans(output: string): AnsiSpan[] {
  const lines = output.replaceAll(COMMANDS_TO_TERMINAL, '').split('\n');
  // A progress bar redraws its line after a carriage return, and only its last state was left on the screen.
  const text = lines.map((line) => line.split('\r').findLast((state) => state !== '') ?? '').join('\n');
  return Anser.ansiToJson(text, { use_classes: true, remove_empty: true }).map(({ content, fg, decorations }) => ({
    text: content.replaceAll(/(?![\n\t])\p{Cc}/gu, ''),
    colour: /^ansi-(?:bright-)?([a-z]+)$/.exec(fg)?.[1] ?? null,
    isBold: decorations.includes('bold'),
  }));
}
