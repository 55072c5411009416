import type { TriggerKind } from '../../../../shared/ledger.ts';
import type { Hold } from '../../../../shared/status.ts';
import type { Policy } from './policy.ts';

/** All that a step may know besides its state and its input. */
export interface World {
  now: number;
  /** From 0 to 1, for jitter. */
  random: number;
  policy: Policy;
  admission: Admission;
  progress: Progress;
  /** The oldest stored event that no tick has taken. */
  waitingEvent: { trigger: TriggerKind; since: number } | null;
  stages: StageFacts;
  /** A hold can only end with a child's help, as when a server must reconnect. */
  needsChild: boolean;
  /** A set-up or a hook that the child is waiting for, in words. It has a time limit of its own. */
  waitsFor: string | null;
  /** Its servers are being changed or checked. Work waits that moment out, with no hold. */
  toolsSettling?: boolean;
}

export interface StageFacts {
  /** Whether any stage has something to do before a tick that is due for this trigger. */
  haveWorkBefore: (trigger: TriggerKind) => boolean;
  /** The same, after the running turn. */
  haveWorkAfter: () => boolean;
  /** When one of them must next find something out between turns. */
  probeAt: number | null;
  /** What they do before a tick is done by the child. */
  needChild: boolean;
  /** The step that is running, in words. */
  doing: string | null;
}

export interface Admission {
  holds: readonly Hold[];
  /** The one of `holds`, if any, that also cuts a running turn short. */
  cutOff: Hold | null;
  hasSlot: boolean;
  /** This agent's delay when the whole fleet would otherwise start at once. */
  staggerMs: number;
}

/** What the child is doing. It changes too often to be worth an input each time. */
export interface Progress extends Usage {
  /** May lie ahead, when the child has announced a wait. */
  lastOutputAt: number;
  waitingForPerson: boolean;
  /** Background tasks, or a turn that nobody asked for. */
  backgroundBusy: boolean;
  /** Of each ended turn whose background work is using the model. */
  background: readonly Allowance[];
}

/** What one tick has used of its limits, with all that followed from it. */
export interface Allowance extends Usage {
  /** When the tick began, less the state's `untimedMs` of that moment. */
  timedFrom: number;
}

export interface Usage {
  costUsd: number;
  replies: number;
}
