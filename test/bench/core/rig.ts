import { mkdirSync } from 'node:fs';
import { createCore } from '../../../electron/core/app/create-core.ts';
import { REAPER_SCRIPT } from '../../../electron/core/app/supervise-data-folder.ts';
import { createSandbox } from '../../support/create-sandbox.ts';
import { testClient } from '../../support/supervisor.ts';
import { bareClaude, twoServers } from './bare-claude.ts';
import { writeProject } from './project.ts';

/** The defaults, with each kind of trigger armed that listens. The limits are still checked, but out of reach. */
export const AS_USED = {
  sandbox: true,
  triggers: [{ webhook: true }, { watch: ['queue/**'] }, { cron: '0 0 29 2 *' }],
  limits: { usdPerDay: 1e6, ticksPerHour: 1e6 },
};

/** Runs `measure` with the real core and the baselines, on one scripted model and the same two real servers. */
export async function withRig<Value>(measure: (rig) => Promise<Value>) {
  const box = await createSandbox();
  const { dataFolder, env } = box;
  mkdirSync(dataFolder);
  box.write('.mcp.json', { mcpServers: twoServers(box.folder) });
  writeProject(box.folder);
  const options = {
    dataFolder,
    env,
    reaperScript: REAPER_SCRIPT,
    supervise: true,
    attended: false,
    askLoginShell: false,
  };
  const core = (await createCore(options)).value;
  const app = testClient(core.connect(), box);
  const bare = bareClaude(box);

  /** The first push from now on that fits. Waiting on pushes adds no polling to what is measured. */
  const pushed = (fits) =>
    new Promise((resolve) => {
      const stop = app.session.onPushes((pushes) => {
        const push = pushes.find(fits);
        if (!push) return;
        stop();
        resolve(push);
      });
    });
  const tickEnded = async () => {
    const { entry } = await pushed(({ entry }) => entry?.kind === 'tick' && entry.outcome !== null);
    if (!['idle', 'worked'].includes(entry.outcome)) throw new Error(`A tick ended ${entry.outcome}: ${entry.reason}`);
    return entry;
  };

  /** An agent whose child has resumed a conversation, as after any restart or parking. */
  async function startResumed(fields = {}) {
    const agent = await app.start({ ...AS_USED, ...fields });
    const { sessionId } = await agent.tick();
    const first = await agent.child();
    await agent.act('restart');
    await agent.child(first);
    const status = await agent.status();
    if (status.sessionId !== sessionId) throw new Error('The child did not resume its conversation.');
    if (status.sandbox !== 'full') throw new Error(`The sandbox is ${status.sandbox}.`);
    return agent;
  }

  try {
    return await measure({ box, app, bare, pushed, tickEnded, startResumed });
  } finally {
    await core.close();
    bare.dispose();
    await box.dispose();
  }
}
