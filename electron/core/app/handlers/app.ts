import { ok } from '../../../../shared/problem.ts';
import type { Settings } from '../../../../shared/settings.ts';
import type { Phone } from '../../alerts/phone.ts';
import type { Fleet } from '../../fleet/fleet.ts';
import type { AgentDriver } from '../../interfaces/driver.ts';
import type { SandboxProbe } from '../../workplace/sandbox/probe.ts';
import { diagnose } from '../doctor.ts';
import type { StoredSettings } from '../stored-settings.ts';
import type { Handlers } from './handler.ts';

export interface AppHandlerNeeds {
  fleet: Fleet;
  phone: Pick<Phone, 'problems'>;
  driver: Pick<AgentDriver, 'locate' | 'askPayer' | 'refusePath'>;
  probe: SandboxProbe;
  settings: StoredSettings;
  dataFolder: string;
  onSettingsChange: (settings: Settings) => void;
}

export function appHandlers(
  needs: AppHandlerNeeds,
): Handlers<'app.status' | 'app.doctor' | 'settings.get' | 'settings.set'> {
  const { fleet, driver, settings, dataFolder, onSettingsChange } = needs;
  return {
    'app.status': () => ok(fleet.status()),
    'app.doctor': async () => ok({ ...(await diagnose(fleet, driver, needs.probe, needs.phone)), dataFolder }),
    'settings.get': () => ok(settings.current),
    'settings.set': async ({ changes }) => {
      const { claudePath } = settings.current;
      const path = changes.claudePath;
      const refusal = typeof path === 'string' && path !== '' && path !== claudePath && (await driver.refusePath(path));
      if (refusal) return refusal;
      const changed = settings.change(changes);
      if (!changed.ok) return changed;
      if (changed.value.claudePath !== claudePath)
        fleet.tellAll({ type: 'child-outdated', why: 'the path of claude changed' });
      onSettingsChange(changed.value);
      fleet.refresh();
      void fleet.webhooks.sync();
      return changed;
    },
  };
}
