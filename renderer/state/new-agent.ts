import { create } from 'zustand';
import type { TemplateId } from '../../shared/agent/templates.ts';
import { openNewAgent, useNavigation } from './navigation.ts';

/** The template that the new-agent dialog is on. */
export const useTemplateId = create<TemplateId>(() => 'blank');

export function openTemplate(id: TemplateId): void {
  useTemplateId.setState(id, true);
  openNewAgent();
}

useNavigation.subscribe(({ isCreatingAgent }) => {
  if (!isCreatingAgent) useTemplateId.setState('blank', true);
});
