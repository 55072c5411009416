import { expect, test } from 'vitest';
import { commandLine } from '../support/command-line.ts';
import { sandbox } from '../support/sandbox.ts';
import { bash, calling } from '../support/scripts.ts';
import { tracesIn } from './scope/scoped-agent.ts';

test('a request can be read whole on the command line, and an answer held to it', async () => {
  const command = `echo ${'long '.repeat(60)}&& touch ran-it`;
  const box = await sandbox(calling([bash(command)]));
  const tickwork = commandLine(box);
  const running = tickwork.start('run', box.write('agent.json', { prompt: 'Tick.' }));
  await running.printed(/Asks to run Bash/);

  const shown = await tickwork.ok('approve', 'agent', '--show');
  expect(shown).toContain(`Asks to run Bash (echo, touch) ${JSON.stringify({ command })}`);
  expect(shown).toContain(`With --always it saves Bash(${command})`);
  expect((await tickwork.run('approve', 'agent', '--request', 'gone')).stderr).toContain('no request gone');
  expect(tracesIn(box.folder)).toEqual([]);

  await tickwork.ok('approve', 'agent', '--request', /--request (\S+)/.exec(shown)[1]);
  await running.printed(/Tick 1 worked/);
  expect(tracesIn(box.folder)).toEqual(['it']);
});
