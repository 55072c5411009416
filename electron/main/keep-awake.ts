import { powerMonitor, powerSaveBlocker } from 'electron';
import type { ApiClient } from '../../shared/api/contract.ts';
import type { AgentStatus } from '../../shared/status.ts';
import { shouldStayAwake } from './should-stay-awake.ts';

/** Keeps the system from sleeping under the agents. The display may still turn off. */
export async function keepAwake(api: ApiClient): Promise<void> {
  const agents = new Map<number, AgentStatus>();
  let isWanted = false;
  let blocker: number | null = null;

  function adjust(): void {
    const conditions = { keepAwake: isWanted, isOnBattery: powerMonitor.isOnBatteryPower() };
    if (shouldStayAwake([...agents.values()], conditions)) {
      blocker ??= powerSaveBlocker.start('prevent-app-suspension');
    } else if (blocker !== null) {
      powerSaveBlocker.stop(blocker);
      blocker = null;
    }
  }

  powerMonitor.on('on-ac', adjust).on('on-battery', adjust);
  api.onPushes((pushes) => {
    for (const push of pushes) {
      if (push.type === 'agent') agents.set(push.status.id, push.status);
      else if (push.type === 'agent-removed') agents.delete(push.agentId);
      else if (push.type === 'settings') isWanted = push.settings.keepAwake;
      else continue;
      adjust();
    }
  });

  const [listed, settings] = await Promise.all([api.call('agents.list', {}), api.call('settings.get', {})]);
  for (const status of listed.ok ? listed.value : []) agents.set(status.id, status);
  isWanted = settings.ok && settings.value.keepAwake;
  adjust();
}
