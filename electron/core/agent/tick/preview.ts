import type { AgentDefinition } from '../../../../shared/agent/definition.ts';
import type { Preview } from '../../../../shared/api/tick-text.ts';
import type { Journal } from '../../journal/journal.ts';
import type { PromptFile } from '../../prompt/prompt-file.ts';
import type { AgentState } from '../lifecycle/state.ts';
import type { ControlFiles } from './control-files.ts';
import type { Stages } from './stages.ts';
import { tickText } from './tick-text.ts';

export interface PreviewNeeds {
  state: AgentState;
  definition: AgentDefinition;
  journal: Pick<Journal, 'shown'>;
  stages: Pick<Stages, 'tell'>;
  controlFiles: Pick<ControlFiles, 'requests'>;
  promptFile: Pick<PromptFile, 'nextPrompt'>;
}

/** What the next tick would send, as things stand. It runs nothing and changes nothing. */
export function previewTick({ state, definition, journal, stages, controlFiles, promptFile }: PreviewNeeds): Preview {
  const { clear, reset } = controlFiles.requests();
  const isOpening = willOpen(state, definition.clear, clear || reset);
  // Until its stages have run, it is told what a woken tick would be.
  const prepared = state.due?.isPrepared ? state.due : null;
  const told = stages.tell({ kind: 'tick', trigger: prepared?.trigger ?? 'wake', isOpening });
  const { briefing, prompt } = tickText({ ...definition, prompt: promptFile.nextPrompt() }, told, isOpening);
  const unknowns = [
    (state.turn ?? state.finishing) && 'The agent is at work, which may change this.',
    !prepared && definition.gate && 'The output of its gate is added, unless you wake it yourself.',
    !prepared && definition.until && 'Its until command may run again first, with other output.',
  ];
  return {
    briefing: briefing.map(({ kind, text }) => ({ kind, text: journal.shown(text) })),
    prompt,
    unknowns: unknowns.filter((unknown) => typeof unknown === 'string'),
  };
}

/** Whether the next tick is the first of its conversation, once all that is under way or asked for is done. */
function willOpen(state: AgentState, policy: AgentDefinition['clear'], agentAsksToClear: boolean): boolean {
  const { requests, conversation } = state;
  if (requests.clear !== null || (agentAsksToClear && policy !== 'never')) return true;
  if (requests.switchTo !== null) return false;
  const isTicking = (state.turn ?? state.finishing?.turn)?.kind === 'tick';
  return isTicking ? policy === 'every-tick' : !conversation.opened;
}
