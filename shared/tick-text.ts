import { counted } from './format.ts';

export const PART_NAMES = {
  opening: 'Opening prompt',
  notes: 'Notes',
  undos: 'What was undone',
  check: 'Output of the check',
  until: 'Output of the until command',
  warning: 'From Tickwork',
  event: 'Event',
  gate: 'Output of the gate',
  prompt: 'Tick prompt',
};

export interface TextPart {
  kind: keyof typeof PART_NAMES;
  text: string;
}

/** All that one tick sends. With another `prompt`, it is what a draft would have sent in its place. */
export interface TickText {
  briefing: TextPart[];
  prompt: string;
}

const GAP = '\n\n';
const BYTES_PER_TOKEN = 4;

/** The block of text that goes before the prompt. Null when there is nothing to tell. */
export function contextOf(briefing: TextPart[]): string | null {
  return briefing.map(({ text }) => text).join(GAP) || null;
}

export function partsOf({ briefing, prompt }: TickText): TextPart[] {
  return [...briefing, { kind: 'prompt', text: prompt }];
}

export function wholeText(text: TickText): string {
  return contextOf(partsOf(text)) ?? '';
}

/** Only the model can count them. Going by bytes allows for the scripts that take more tokens a character. */
export function estimateTokens(text: string): number {
  return Math.ceil(new TextEncoder().encode(text).length / BYTES_PER_TOKEN);
}

export function describeSize(text: string): string {
  return `about ${counted(estimateTokens(text), 'token')}`;
}
