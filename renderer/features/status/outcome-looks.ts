import type { Entry, Outcome } from '../../../shared/ledger.ts';
import { NOTIFIED } from '../../../shared/news.ts';
import type { Tone } from '../../ui/tone.ts';

interface Look {
  label: string;
  tone: Tone;
  /** Its colour in a chart, and the same in a drawing. */
  bar: string;
  fill: string;
  /** Its least height in the tick strip, which tells outcomes apart without colour. */
  barPx: number;
}

/** Green is kept for a check that passed. That a tick acted says nothing of how well. */
export const OUTCOME_LOOKS: Record<Outcome | 'running', Look> = {
  running: { label: 'Running', tone: 'accent', bar: 'bg-accent', fill: 'fill-accent', barPx: 16 },
  worked: { label: 'Acted', tone: 'accent', bar: 'bg-accent/65', fill: 'fill-accent/65', barPx: 12 },
  idle: { label: 'Idle', tone: 'plain', bar: 'bg-faint', fill: 'fill-faint', barPx: 8 },
  blocked: { label: 'Blocked', tone: 'warn', bar: 'bg-warn-mark', fill: 'fill-warn-mark', barPx: 20 },
  failed: { label: 'Failed', tone: 'bad', bar: 'bg-bad-mark', fill: 'fill-bad-mark', barPx: 22 },
  interrupted: { label: 'Interrupted', tone: 'warn', bar: 'bg-warn-mark', fill: 'fill-warn-mark', barPx: 10 },
  skipped: { label: 'Skipped', tone: 'plain', bar: 'bg-track', fill: 'fill-track', barPx: 4 },
  missed: { label: 'Missed', tone: 'plain', bar: 'bg-faint', fill: 'fill-faint', barPx: 2 },
};

const MESSAGE_LOOK: Look = { label: 'Told you', tone: 'warn', bar: 'bg-warn-mark', fill: 'fill-warn-mark', barPx: 14 };

/** A turn that only sent a message is `idle` to programs, and anything but that to the user. */
export function lookOf({ outcome, reasonCode }: Pick<Entry, 'outcome' | 'reasonCode'>): Look {
  return reasonCode === NOTIFIED ? MESSAGE_LOOK : OUTCOME_LOOKS[outcome ?? 'running'];
}
