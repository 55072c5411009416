import { ok } from '../../../../shared/problem.ts';
import type { Handlers } from '../app.ts';
import { refuseClaudePath } from '../check-claude-path.ts';
import { diagnose } from '../doctor.ts';

export const appHandlers: Handlers<'app.status' | 'app.doctor' | 'settings.get' | 'settings.set'> = {
  'app.status': ({ fleet }) => ok(fleet.status()),
  'app.doctor': async (app) => ok(await diagnose(app)),
  'settings.get': ({ settings }) => ok(settings()),

  'settings.set': async ({ settingsKeeper, fleet, supervision, publish, baseEnv, spawner }, { changes }) => {
    const { claudePath } = settingsKeeper.current;
    const manualPath = changes.claudePath;
    if (typeof manualPath === 'string' && manualPath !== '' && manualPath !== claudePath) {
      const refusal = await refuseClaudePath({ env: await baseEnv(), manualPath, spawner });
      if (refusal) return refusal;
    }
    const settings = settingsKeeper.change(changes);
    if (!settings.ok) return settings;
    if (settings.value.claudePath !== claudePath)
      fleet.tellAll({ type: 'child-outdated', why: 'the path of claude changed' });
    publish({ type: 'settings', settings: settings.value });
    fleet.refresh();
    void fleet.waking.webhooks.sync();
    supervision?.housekeeping.runSoon();
    return settings;
  },
};
