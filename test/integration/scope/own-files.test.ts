import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.ts';
import { bash } from '../../support/scripts.ts';
import { supervisor } from '../../support/supervisor.ts';
import { call, scoped } from './scoped-agent.ts';

const fields = { tools: { allow: ['Read', 'Bash(sleep *)'] }, limits: { approvalWait: '50ms' } };

test("an agent reads its running task's output and keeps its auto memory, unasked", async () => {
  const box = await sandbox();
  const app = await supervisor(box);
  const project = box.folder.replaceAll(/[^a-zA-Z\d]/g, '-');
  const memory = join(box.home, '.claude/projects', project, 'memory/MEMORY.md');
  let output;
  box.model.script = ({ toolResults }) => {
    output ??= /written to: (.+?\.output)/.exec(toolResults[0]?.text)?.[1];
    const next = [
      bash('sleep 60', { run_in_background: true }),
      call('Read', { file_path: output }),
      call('Write', { file_path: memory, content: 'Mind the zebra.' }),
      call('Grep', { pattern: 'zebra', path: memory }),
    ][toolResults.length];
    return next ? { toolCalls: [next] } : 'Done.';
  };
  await (await app.start(fields)).tick();
  expect([await app.call('approvals.list', {}), existsSync(memory)]).toEqual([[], true]);

  // A setting that names another folder as the memory does not open that folder.
  const elsewhere = join(box.root, 'elsewhere');
  box.write(join(box.home, '.claude/settings.json'), { autoMemoryDirectory: elsewhere });
  const other = scoped(box, app, await app.start({ ...fields, name: 'other' }));
  await other.tickWith([
    call('Read', { file_path: output }),
    call('Write', { file_path: join(elsewhere, 'a.md'), content: '' }),
  ]);
  expect((await app.call('approvals.list', {})).map(({ tool }) => tool)).toEqual(['Read', 'Write']);
});
