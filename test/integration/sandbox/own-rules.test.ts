import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { inRoot } from '../../../scripts/lib/paths.js';
import { findRuntime } from '../../../scripts/lib/runtime.js';
import { commandLine } from '../../support/command-line.ts';
import { CONTROL, linuxTest as test } from '../../support/confined.ts';
import { sandbox } from '../../support/sandbox.ts';
import { bash, calling } from '../../support/scripts.ts';
import { until } from '../../support/until.ts';

test('a command cannot answer an approval, as a person does with the same line', async () => {
  const box = await sandbox();
  const tickwork = commandLine(box);
  const approve = `TICKWORK_HOME=${box.dataFolder} ELECTRON_OVERRIDE_DIST_PATH=${findRuntime().dist} node ${inRoot('scripts/tickwork.js')} approve agent`;
  box.write('test.sh', `until [ -e go ]; do sleep 0.05; done; ${approve} > said 2>&1; echo $? > code`);
  box.model.script = calling([bash('sh test.sh', { run_in_background: true }), bash('touch approved')]);
  const file = box.write('agent.json', { prompt: 'Tick.', tools: { allow: ['Bash(sh test.sh)'] }, ...CONTROL });
  await tickwork.start('run', file).printed(/touch approved[^]*Answer with/);
  const read = (name) => existsSync(join(box.folder, name)) && readFileSync(join(box.folder, name), 'utf8');

  box.write('go', '');
  expect(await until(() => read('code'))).not.toBe('0\n');
  expect(read('said')).toContain('Tickwork is not running');
  expect(await tickwork.ls()).toMatchObject([{ state: 'needs-you' }]);

  await tickwork.ok('approve', 'agent');
  await until(() => read('approved') === '');
});

test('neither a command nor a file tool changes the file that the agent was read from, after a relaunch too', async () => {
  const box = await sandbox();
  const tickwork = commandLine(box);
  const fields = {
    name: 'mine',
    prompt: 'Tick.',
    tools: { default: 'allow' },
    limits: { approvalWait: 0 },
    ...CONTROL,
  };
  const file = box.write('agent.json', fields);
  box.model.script = calling([
    bash('rm -f agent.json; echo {} > agent.json; touch tried'),
    { name: 'Read', input: { file_path: file } },
    { name: 'Write', input: { file_path: file, content: '{}' } },
  ]);

  await tickwork.ok('add', file);
  const { stdout } = await tickwork.run('run', 'mine', '--ticks', '1');

  expect(JSON.parse(readFileSync(file, 'utf8'))).toEqual(fields);
  expect(existsSync(join(box.folder, 'tried'))).toBe(true);
  expect(stdout).toContain('agent.json, which decides what runs');
});
