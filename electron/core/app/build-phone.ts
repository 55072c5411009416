import { SECOND_MS } from '../../../shared/duration.ts';
import type { Settings } from '../../../shared/settings.ts';
import { Phone, type PhoneNeeds } from '../alerts/phone.ts';
import type { Fleet } from '../fleet/fleet.ts';

interface Needs extends Pick<PhoneNeeds, 'dataFolder' | 'connect' | 'log'> {
  fleet: Pick<Fleet, 'agents' | 'get' | 'approvals' | 'addSecrets'>;
  settings: () => Pick<Settings, 'awayAfterSeconds'>;
}

export function buildPhone({ fleet, settings, ...rest }: Needs): Phone {
  return new Phone({
    ...rest,
    agents: {
      statuses: () => fleet.agents.map((agent) => agent.journal.shown(agent.status())),
      approvals: () => fleet.approvals(),
      nameOf: (agentId) => fleet.get(agentId)?.definition().name ?? 'A deleted agent',
      isMuted: (agentId) => fleet.get(agentId)?.definition().notifications !== true,
    },
    awayAfterMs: () => settings().awayAfterSeconds * SECOND_MS,
    hide: (secrets) => fleet.addSecrets(secrets),
  });
}
