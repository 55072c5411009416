import { chmodSync, existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { addDemoAgents } from '../../../electron/cli/demo-tour/add-agents.ts';
import { backupAgent, createDemoFolders, shopAgent } from '../../../electron/demo/demo-agents.ts';
import { demoReply } from '../../../electron/demo/demo-script.ts';
import { fillTemplate, TEMPLATES } from '../../../shared/agent/templates.ts';
import { breakBubblewrap } from '../../support/break-bubblewrap.ts';
import { confined, linuxTest as test } from '../../support/confined.ts';
import { commitAll, git } from '../../support/git.ts';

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

test("the pull-request template opens gh's login to its gate and its commands, and no other login", async () => {
  const { box, app, start } = await confined();
  git(box.folder, 'init');
  commitAll(box.folder);
  box.write(join(box.home, '.config/gh/hosts.yml'), '"number"');
  box.write(join(box.home, '.npmrc'), 'another login');
  // Stands in for gh, which needs an account.
  const gh = box.write('../bin/gh', '#!/bin/sh\ncat ~/.npmrc 2>/dev/null; cat ~/.config/gh/hosts.yml\n');
  chmodSync(gh, 0o755);
  const { gate, sandbox, tools, worktree } = fillTemplate(TEMPLATES['pull-requests'], {}).value;
  const agent = await start({ sandbox, tools, worktree, env: { PATH: `${dirname(gh)}:${box.env.PATH}` } });

  expect((await agent.run('gh pr diff 7')).texts).toEqual(['"number"']);
  expect(await app.call('gate.test', { agentId: agent.id, gate })).toMatchObject({
    verdict: 'work',
    output: '"number"',
  });
});
