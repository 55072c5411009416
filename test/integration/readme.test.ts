import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { inRoot } from '../../scripts/lib/paths.js';
import { commandLine } from '../support/command-line.ts';
import { commitAll, git } from '../support/git.ts';
import { posixTest } from '../support/posix-test.ts';
import { sandbox } from '../support/sandbox.ts';
import { bash, calling } from '../support/scripts.ts';

const PROJECT = {
  'package.json': '{ "name": "sums", "scripts": { "test": "node test.js" } }',
  'package-lock.json': '{ "name": "sums", "lockfileVersion": 3, "packages": { "": { "name": "sums" } } }',
  '.npmrc': 'offline=true\naudit=false\nupdate-notifier=false\n',
  'add.js': 'module.exports = (a, b) => a - b;\n',
  'test.js': "require('assert').equal(require('./add.js')(2, 3), 5, 'The sum is wrong');\n",
};

posixTest("the README's example goes from failing tests to a merged fix", async () => {
  const [, example] = readFileSync(inRoot('README.md'), 'utf8').split('## From failing tests');
  const box = await sandbox(calling([bash("perl -pi -e 's/a - b/a + b/' add.js")]));
  for (const [name, text] of Object.entries(PROJECT)) box.write(name, text);
  git(box.folder, 'init');
  commitAll(box.folder);
  box.write('fixer.json', /```json\n([^]*?)```/.exec(example)[1]);
  const [run, diff, merge] = [...example.matchAll(/^tickwork (.*?) +#/gm)].map(([, args]) => args.split(' '));
  const tickwork = commandLine(box);
  const source = () => readFileSync(join(box.folder, 'add.js'), 'utf8');

  expect(await tickwork.ok(...run)).toContain('Done in 1 tick');
  expect(box.model.requests.at(-1).prompts.join('\n')).toContain('The sum is wrong');
  expect(await tickwork.ok(...diff)).toContain('+module.exports = (a, b) => a + b;');
  expect(source()).toContain('a - b');
  await tickwork.ok(...merge);
  expect(source()).toContain('a + b');
  expect(git(box.folder, 'status', '--porcelain')).toBe('?? fixer.json');
});
