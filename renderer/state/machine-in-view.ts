import { create } from 'zustand';
import { HERE, machineOf } from '../../shared/machines.ts';
import { useNavigation } from './navigation.ts';

/** Where the new-agent dialog creates its agent. It outlasts the dialog, as the folder that was typed does. */
export const useNewAgentMachine = create<number>(() => HERE);

/** The machine whose folders the screen is about. */
export function machineInView(): number {
  const { isCreatingAgent, agentId } = useNavigation.getState();
  return isCreatingAgent ? useNewAgentMachine.getState() : machineOf(agentId ?? 0);
}
