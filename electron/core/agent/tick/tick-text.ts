import type { AgentDefinition } from '../../../../shared/agent/definition.ts';
import type { TickText } from '../../../../shared/tick-text.ts';
import { type Briefing, briefingParts } from '../../briefing/briefing.ts';

/** For the real tick and for its preview alike. */
export function tickText(
  { prompt, openingPrompt }: Pick<AgentDefinition, 'prompt' | 'openingPrompt'>,
  told: Briefing,
  isOpening: boolean,
): TickText {
  return { briefing: briefingParts(isOpening ? { ...told, openingPrompt } : told), prompt };
}
