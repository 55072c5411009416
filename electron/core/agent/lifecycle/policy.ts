import type { AgentDefinition } from '../../../../shared/agent/definition.ts';
import { durationMs } from '../../../../shared/duration.ts';
import type { TriggerKind } from '../../../../shared/ledger.ts';
import type { ActiveHours } from '../../../../shared/triggers/active-hours.ts';
import type { Interval, Schedule, TriggerSource } from '../../interfaces/trigger-source.ts';

/** The parts of a definition that the lifecycle follows, in plain numbers. A lifted limit is `Infinity`. */
export interface Policy {
  intervals: Interval[];
  schedules: { kind: TriggerKind; nextAfter: Schedule }[];
  /** The kinds of trigger that come as stored events. */
  eventKinds: TriggerKind[];
  activeHours: ActiveHours | null;
  clear: AgentDefinition['clear'];
  clearAtTokens: number;
  usdPerTick: number;
  turnsPerTick: number;
  tickTimeoutMs: number;
  silenceMs: number;
  keepWarmMs: number;
}

export function policyOf(definition: AgentDefinition, sources: TriggerSource[]): Policy {
  const { limits } = definition;
  return {
    intervals: sources.flatMap((source) => source.intervals?.(definition) ?? []),
    schedules: sources.flatMap(({ kind, schedules }) =>
      (schedules?.(definition) ?? []).map((nextAfter) => ({ kind, nextAfter })),
    ),
    eventKinds: sources.filter((source) => source.listen !== undefined).map(({ kind }) => kind),
    activeHours: definition.activeHours,
    clear: definition.clear,
    clearAtTokens: definition.clearAtTokens ?? Infinity,
    usdPerTick: limits.usdPerTick ?? Infinity,
    turnsPerTick: limits.turnsPerTick ?? Infinity,
    tickTimeoutMs: durationMs(limits.tickTimeout),
    silenceMs: durationMs(limits.silence),
    keepWarmMs: durationMs(definition.keepWarm),
  };
}

/** Due at set times, as `cron` is. */
export function isScheduled({ eventKinds }: Policy, trigger: TriggerKind): boolean {
  return trigger !== 'every' && trigger !== 'wake' && !eventKinds.includes(trigger);
}
