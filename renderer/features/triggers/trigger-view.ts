import type { LucideIcon } from 'lucide-react';
import type { ComponentType, ReactNode } from 'react';
import type { ActiveHours } from '../../../shared/triggers/active-hours.ts';

export interface TriggerFormProps<Trigger> {
  agentId: number;
  title: string;
  /** Null adds one. */
  trigger: Trigger | null;
  onClose: () => void;
}

/** How the window shows and edits one kind of trigger. */
export type TriggerView<Trigger> = {
  icon: LucideIcon;
  /** In the menu, and above its form. */
  title: string;
  /** Completes "Edit" and "Remove". */
  subject: string;
  inWords: (trigger: Trigger, activeHours: ActiveHours | null) => { title: ReactNode; detail: ReactNode };
  /** Shown below its row. */
  Details?: ComponentType<{ agentId: number; version: string }>;
} & ({ Form: ComponentType<TriggerFormProps<Trigger>> } | { toggle: Toggle<Trigger> });

/** For a kind with nothing to fill in. An agent has it once at most, and one that is off is not listed. */
interface Toggle<Trigger> {
  on: Trigger;
  off: Trigger;
  /** The toast. */
  added: string;
}
