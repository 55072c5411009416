import type { AgentDefinition } from '../../../../shared/agent/definition.ts';
import { durationMs } from '../../../../shared/duration.ts';
import type { ActiveHours } from '../../../../shared/triggers/active-hours.ts';
import type { CronTrigger } from '../../../../shared/triggers/cron.ts';

/** The parts of a definition that the lifecycle follows, in plain numbers. A lifted limit is `Infinity`. */
export interface Policy {
  intervals: { everyMs: number; slowToMs: number }[];
  crons: CronTrigger[];
  activeHours: ActiveHours | null;
  gate: 'tool' | 'command' | null;
  clear: AgentDefinition['clear'];
  clearAtTokens: number;
  usdPerTick: number;
  turnsPerTick: number;
  tickTimeoutMs: number;
  silenceMs: number;
  keepWarmMs: number;
}

export function policyOf({ triggers, gate, limits, ...definition }: AgentDefinition): Policy {
  return {
    intervals: triggers
      .filter((trigger) => 'every' in trigger)
      .map(({ every, slowTo = every }) => ({ everyMs: durationMs(every), slowToMs: durationMs(slowTo) })),
    crons: triggers.filter((trigger) => 'cron' in trigger),
    activeHours: definition.activeHours,
    gate: gate && ('tool' in gate ? 'tool' : 'command'),
    clear: definition.clear,
    clearAtTokens: definition.clearAtTokens ?? Infinity,
    usdPerTick: limits.usdPerTick ?? Infinity,
    turnsPerTick: limits.turnsPerTick ?? Infinity,
    tickTimeoutMs: durationMs(limits.tickTimeout),
    silenceMs: durationMs(limits.silence),
    keepWarmMs: durationMs(definition.keepWarm),
  };
}
