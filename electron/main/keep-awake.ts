import { powerMonitor, powerSaveBlocker } from 'electron';
import type { ApiClient } from '../../shared/api/contract.ts';
import type { FleetView } from '../core/app/fleet-view.ts';
import { shouldStayAwake } from '../../shared/should-stay-awake.ts';

/** Keeps the system from sleeping under the agents. The display may still turn off. */
export async function keepAwake(api: ApiClient, fleet: FleetView): Promise<void> {
  let isWanted = false;
  let blocker: number | null = null;

  function adjust(): void {
    const own = fleet.agents.filter(({ isElsewhere }) => !isElsewhere);
    if (shouldStayAwake(own, { keepAwake: isWanted, isOnBattery: powerMonitor.isOnBatteryPower() })) {
      blocker ??= powerSaveBlocker.start('prevent-app-suspension');
    } else if (blocker !== null) {
      powerSaveBlocker.stop(blocker);
      blocker = null;
    }
  }

  powerMonitor.on('on-ac', adjust).on('on-battery', adjust);
  fleet.onChange(adjust);
  api.onPushes((pushes) => {
    const changed = pushes.findLast((push) => push.type === 'settings');
    if (!changed) return;
    isWanted = changed.settings.keepAwake;
    adjust();
  });

  const settings = await api.call('settings.get', {});
  isWanted = settings.ok && settings.value.keepAwake;
  adjust();
}
