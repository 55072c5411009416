import type { Diagnosis } from '../../../shared/api/app.ts';
import type { Problem } from '../../../shared/problem.ts';
import type { RunningAgent } from '../agent/running-agent.ts';
import type { Phone } from '../alerts/phone.ts';
import { identifyFolder } from '../files/identify-folder.ts';
import type { Fleet } from '../fleet/fleet.ts';
import type { AgentDriver } from '../interfaces/driver.ts';
import type { SandboxProbe } from '../workplace/sandbox/probe.ts';

const SIGNED_OUT: Problem = {
  code: 'signed-out',
  cause: 'Claude Code is not signed in.',
  remedy: 'Run `claude` in a terminal and sign in with /login.',
};

export async function diagnose(
  fleet: Pick<Fleet, 'agents' | 'status'>,
  driver: Pick<AgentDriver, 'locate' | 'askPayer'>,
  probe: Pick<SandboxProbe, 'look'>,
  phone: Pick<Phone, 'problems'>,
): Promise<Omit<Diagnosis, 'dataFolder'>> {
  const [claude, sandbox] = await Promise.all([driver.locate(), probe.look()]);
  const payer = claude.ok ? await driver.askPayer(claude.value.path) : null;
  const general = [
    claude.ok ? null : claude.problem,
    payer?.kind === 'nobody' ? SIGNED_OUT : null,
    fleet.status().problem,
    ...phone.problems(),
  ].filter((problem) => problem !== null);
  const ofAgents = await Promise.all(
    fleet.agents.map(async (agent) =>
      agent.journal
        .shown(await problemsOf(agent))
        .filter(({ code }) => !general.some((problem) => problem.code === code))
        .map(({ code, cause, remedy }) => ({ code, cause: `${agent.definition().name}: ${cause}`, remedy })),
    ),
  );
  return { claude, payer, noSandbox: sandbox.ok ? null : sandbox.problem, problems: [...general, ...ofAgents.flat()] };
}

/** What holds it or waits for a yes, or else what would keep it from starting. */
async function problemsOf(agent: RunningAgent): Promise<Problem[]> {
  const { holds, review } = agent.status();
  if (holds.length > 0) return holds;
  if (review) return [review];
  const folder = identifyFolder(agent.definition().folder);
  const refusal = folder.ok ? await agent.workplace.refusal() : folder;
  return refusal ? [refusal.problem] : agent.serverFile.problems();
}
