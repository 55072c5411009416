import type { AgentRunner } from '../agent-runner.ts';
import type { FleetParts } from '../fleet-parts.ts';
import { isAtModel, isOn } from '../lifecycle/state.ts';
import type { AdmissionFacts } from './admit.ts';

export function admissionFacts(fleet: FleetParts, runner: AgentRunner, now: number): AdmissionFacts {
  const { spending, accounts, services } = fleet;
  const { id, definition } = runner.agent;
  const { keeper, tooling, waking } = runner.parts;
  const settings = services.settings();
  const account = keeper.account && accounts.forModel(keeper.account.key, keeper.model);
  const payer = keeper.account?.payer;
  const others = [...fleet.runners.values()].filter((other) => other !== runner);
  return {
    now,
    dayEndsAt: spending.today(now).to,
    budget: spending.budget(id, definition.limits.usdPerDay, now),
    fleetBudget: spending.budget('fleet', settings.usdPerDay, now),
    ticksPerHour: definition.limits.ticksPerHour,
    tickStarts: spending.tickStarts(id, now),
    account,
    usagePercent: settings.usagePercent,
    unconfirmedPayer: services.attended && payer?.overridesLogin && !account?.payerAccepted ? payer : null,
    storageProblem: services.writes.problem,
    obstacles: [...tooling.holds(), ...waking.holds()],
    maxWorking: settings.maxWorking,
    agentsAhead: others.filter((other) => isAtModel(other.state) || queuedBefore(other, runner)).length,
    rank: others.filter((other) => other.agent.id < id && isOn(other.state)).length,
  };
}

function queuedBefore(other: AgentRunner, runner: AgentRunner): boolean {
  const theirs = other.state.slotWantedAt;
  const ours = runner.state.slotWantedAt ?? Infinity;
  return theirs !== null && (theirs < ours || (theirs === ours && other.agent.id < runner.agent.id));
}
