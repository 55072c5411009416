import type { EventBody } from '../../../shared/events.ts';
import type { TextPart } from '../../../shared/tick-text.ts';
import { type Briefing, briefingParts } from '../briefing/briefing.ts';

/**
 * What the tick was told before its prompt. `opening` is given where its conversation is gone, so that the run is the
 * first of a new one. Of a tick whose text was not kept, the timeline still shows what woke it.
 */
export function trialBriefing(
  kept: TextPart[] | null,
  events: EventBody[],
  opening: Pick<Briefing, 'openingPrompt' | 'notes'> | null,
): TextPart[] {
  const woke = events.flatMap((event) => (event.type === 'message' && event.from === 'trigger' ? event.text : []));
  const parts = kept ?? briefingParts({ gateOutput: woke.join('\n\n') });
  return [...briefingParts(opening ?? {}), ...parts];
}
