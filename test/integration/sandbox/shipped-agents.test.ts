import { chmodSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect } from 'vitest';
import { addDemoAgents } from '../../../electron/cli/demo-tour/add-agents.ts';
import { backupAgent, createDemoFolders, shopAgent } from '../../../electron/demo/demo-agents.ts';
import { demoReply } from '../../../electron/demo/demo-script.ts';
import { inRoot } from '../../../scripts/lib/paths.js';
import { fillTemplate, TEMPLATES } from '../../../shared/agent/templates.ts';
import { breakBubblewrap } from '../../support/break-bubblewrap.ts';
import { confined, linuxTest as test } from '../../support/confined.ts';
import { commitAll, git } from '../../support/git.ts';
import { sandbox } from '../../support/sandbox.ts';
import { supervisor } from '../../support/supervisor.ts';

test.for([
  { machine: 'with', prepare: undefined, confinements: ['full', 'full'] },
  { machine: 'without', prepare: breakBubblewrap, confinements: ['off', 'missing'] },
])("the demo's command runs on a machine $machine a sandbox", async ({ prepare, confinements }) => {
  const { box, app } = await confined(prepare);
  box.model.script = demoReply;
  const folders = createDemoFolders(box.home);
  const [shopId] = await addDemoAgents(app.session, [shopAgent(folders), backupAgent(folders)]);
  await app.agent(shopId).act('resume');

  expect((await app.agent(shopId).tickNumber(1)).outcome).toBe('worked');
  expect(existsSync(join(folders.shop, 'src/shipping.js'))).toBe(true);
  expect((await app.call('agents.list', {})).map(({ sandbox }) => sandbox)).toEqual(confinements);
});

test('the agents that an earlier release stored are confined', async () => {
  const box = await sandbox();
  mkdirSync(box.dataFolder);
  const stored = readFileSync(inRoot('test/fixtures/data-folders/format-7/tickwork.db.gz'));
  writeFileSync(join(box.dataFolder, 'tickwork.db'), gunzipSync(stored));
  const agents = await (await supervisor(box, { supervise: false })).call('agents.list', {});
  expect(new Set(agents.map((agent) => agent.sandbox))).toEqual(new Set(['full']));
});

test("the pull-request template opens gh's login to its gate and its commands, and no other login", async () => {
  const { box, app, start } = await confined();
  git(box.folder, 'init');
  commitAll(box.folder);
  box.write(join(box.home, '.config/gh/hosts.yml'), '"number"');
  box.write(join(box.home, '.npmrc'), 'another login');
  // Stands in for gh, which needs an account.
  const gh = box.write('../bin/gh', '#!/bin/sh\ncat ~/.npmrc 2>/dev/null; cat ~/.config/gh/hosts.yml\n');
  chmodSync(gh, 0o755);
  const { gate, sandbox: openings, tools, worktree } = fillTemplate(TEMPLATES['pull-requests'], {}).value;
  const agent = await start({ sandbox: openings, tools, worktree, env: { PATH: `${dirname(gh)}:${box.env.PATH}` } });

  expect((await agent.run('gh pr diff 7')).texts).toEqual(['"number"']);
  expect(await app.call('gate.test', { agentId: agent.id, gate })).toMatchObject({
    verdict: 'work',
    output: '"number"',
  });
});
