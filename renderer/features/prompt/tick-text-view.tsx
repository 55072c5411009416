import type { ReactElement } from 'react';
import { describeSize, PART_NAMES, partsOf, type TextPart, type TickText } from '../../../shared/tick-text.ts';
import { cutText } from '../../../shared/timeline/cut-text.ts';
import { Badge } from '../../ui/badge.tsx';
import { ShowMore, useShownCount } from '../../ui/show-more.tsx';

const FIRST_LINES = 12;
const FIRST_LINES_OF_PROMPT = 400;

/** A tick's text as it is sent, with each part marked. */
export function TickTextView({ text, isDraft = false }: { text: TickText; isDraft?: boolean }): ReactElement {
  return (
    <div className="divide-y card">
      {partsOf(text).map((part, index) => (
        <Part key={`${part.kind} ${index}`} {...part} isDraft={isDraft && part.kind === 'prompt'} />
      ))}
    </div>
  );
}

function Part({ kind, text, isDraft }: TextPart & { isDraft: boolean }): ReactElement {
  const [maxLines, showMore] = useShownCount(kind === 'prompt' ? FIRST_LINES_OF_PROMPT : FIRST_LINES);
  const { shown, linesLeft } = cutText(text, maxLines);
  return (
    <div role="group" aria-label={PART_NAMES[kind]} className="space-y-1 px-3.5 py-2.5">
      <p className="flex items-center gap-2 text-sm">
        <span className="font-semibold">{PART_NAMES[kind]}</span>
        {isDraft && <Badge tone="accent">Draft</Badge>}
        <span className="ml-auto text-muted tabular-nums">{describeSize(text)}</span>
      </p>
      <pre className="text-sm wrap-anywhere whitespace-pre-wrap">{shown}</pre>
      <ShowMore left={linesLeft} noun="line" className="-ml-2" onClick={showMore} />
    </div>
  );
}
