import type { ComponentProps, ReactElement } from 'react';
import { type Tone, TONE_TINT } from './tone.ts';

export function Badge({ tone = 'plain', ...rest }: ComponentProps<'span'> & { tone?: Tone }): ReactElement {
  return (
    <span
      className={`shrink-0 rounded-sm px-1.5 py-px text-xs font-medium whitespace-nowrap ${TONE_TINT[tone]}`}
      {...rest}
    />
  );
}
