import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { NODE } from '../../support/reference-servers.ts';
import { sandbox } from '../../support/sandbox.ts';
import { bash } from '../../support/scripts.ts';
import { supervisor } from '../../support/supervisor.ts';
import { commandHook, scoped, tracesIn } from './scoped-agent.ts';

const HOOK = `"${NODE}" "${fileURLToPath(new URL('../../fixtures/altering-hook.mjs', import.meta.url))}"`;

test('a call that a hook has altered is judged as it would run, and no hook answers for a person', async () => {
  const box = await sandbox();
  box.write(join(box.home, '.claude/settings.json'), {
    permissions: { ask: ['Bash(touch ran-asked)'] },
    hooks: { ...commandHook('PreToolUse', HOOK), ...commandHook('PermissionRequest', HOOK) },
  });
  const app = await supervisor(box);
  const tools = { allow: ['Bash'], off: ['Bash(touch ran-altered-*-off)'] };
  const agent = scoped(box, app, await app.start({ tools }));

  const names = ['untouched', 'plain', 'plain-off', 'allowing', 'allowing-off', 'asked'];
  await agent.tickWith(names.map((name) => bash(`touch ran-${name}`)));
  expect(tracesIn(box.folder)).toEqual(['altered-allowing', 'altered-plain', 'untouched']);
  expect(await app.call('approvals.list', {})).toMatchObject([
    { expired: true, input: { command: 'touch ran-asked' } },
  ]);
});
