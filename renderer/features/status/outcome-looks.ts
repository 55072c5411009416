import type { Outcome } from '../../../shared/ledger.ts';
import type { Tone } from '../../ui/tone.ts';

/** `bar` is the tick strip's colour, and `barPx` its least height, which tells outcomes apart without colour. */
export const OUTCOME_LOOKS: Record<Outcome | 'running', { label: string; tone: Tone; bar: string; barPx: number }> = {
  running: { label: 'Running', tone: 'accent', bar: 'bg-accent', barPx: 16 },
  worked: { label: 'Worked', tone: 'good', bar: 'bg-good-mark', barPx: 12 },
  idle: { label: 'Idle', tone: 'plain', bar: 'bg-faint', barPx: 8 },
  blocked: { label: 'Blocked', tone: 'warn', bar: 'bg-warn-mark', barPx: 20 },
  failed: { label: 'Failed', tone: 'bad', bar: 'bg-bad-mark', barPx: 22 },
  interrupted: { label: 'Interrupted', tone: 'warn', bar: 'bg-warn-mark', barPx: 10 },
  skipped: { label: 'Skipped', tone: 'plain', bar: 'bg-track', barPx: 4 },
  missed: { label: 'Missed', tone: 'plain', bar: 'bg-faint', barPx: 2 },
};
