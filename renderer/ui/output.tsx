import { memo, type ReactNode } from 'react';
import { ansiSpans } from '../../shared/timeline/ansi-spans.ts';
import { cutText } from '../../shared/timeline/cut-text.ts';
import { Code } from './code.tsx';
import { CopyButton } from './copy-button.tsx';
import { ShowMore, useShownCount } from './show-more.tsx';

const COLOURS: Record<string, string> = {
  red: 'text-bad',
  green: 'text-good',
  yellow: 'text-warn',
  blue: 'text-accent',
  magenta: 'text-violet',
  cyan: 'text-teal',
  black: 'text-muted',
};

interface OutputProps {
  text: string;
  /** Without one, the text is taken as a command's output, in its own colours. */
  language?: string;
  firstLines?: number;
}

/** Text from a tool: cut when long, with a way to see the rest and to copy it all. */
export const Output = memo(function Output({ text, language, firstLines = 12 }: OutputProps) {
  const [maxLines, showMore] = useShownCount(firstLines);
  const { shown, linesLeft } = cutText(text, maxLines);
  return (
    <div className="group/output relative min-w-0">
      <pre className="pr-7 text-sm wrap-anywhere whitespace-pre-wrap">
        {language === undefined ? coloured(shown) : <Code code={shown} language={language} />}
      </pre>
      <div className="absolute -top-0.5 right-0 opacity-0 group-hover/output:opacity-100 focus-within:opacity-100">
        <CopyButton label="Copy" text={() => text} />
      </div>
      <ShowMore left={linesLeft} noun="line" className="-ml-2" onClick={showMore} />
    </div>
  );
});

function coloured(output: string): ReactNode {
  return ansiSpans(output).map(({ text, colour, isBold }, index) => (
    <span key={index} className={`${COLOURS[colour ?? ''] ?? ''} ${isBold ? 'font-bold' : ''}`}>
      {text}
    </span>
  ));
}
