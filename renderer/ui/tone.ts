export type Tone = 'plain' | 'accent' | 'good' | 'warn' | 'bad';

export const TONE_TEXT: Record<Tone, string> = {
  plain: 'text-muted',
  accent: 'text-accent',
  good: 'text-good',
  warn: 'text-warn',
  bad: 'text-bad',
};

export const TONE_MARK: Record<Tone, string> = {
  ...TONE_TEXT,
  good: 'text-good-mark',
  warn: 'text-warn-mark',
  bad: 'text-bad-mark',
};

export const TONE_TINT: Record<Tone, string> = {
  plain: 'bg-hover text-muted',
  accent: 'bg-accent/12 text-accent',
  good: 'bg-good-mark/12 text-good',
  warn: 'bg-warn-mark/12 text-warn',
  bad: 'bg-bad-mark/12 text-bad',
};
