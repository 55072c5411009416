import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LOG_FILE, openLog } from '../../electron/core/app/log.ts';
import { temporaryFolder } from '../support/temporary-folder.ts';
import { until } from '../support/until.ts';

test('the log keeps its newest lines in order, in four files of 2 MB, across launches', async () => {
  const { folder } = temporaryFolder();
  const lineBytes = 100_000;
  for (const first of [0, 60]) {
    const log = openLog(folder);
    for (let number = first; number < first + 60; number += 1) log.write(`#${number}\n${'x'.repeat(lineBytes)}`);
    await log.close();
    log.write('#999 comes too late');
  }

  const names = readdirSync(folder).sort();
  expect(names).toEqual(['', '.1', '.2', '.3'].map((suffix) => LOG_FILE + suffix));
  const texts = names.toReversed().map((name) => readFileSync(join(folder, name), 'utf8'));
  for (const { length } of texts) expect(length).toBeLessThan(2 * 1024 * 1024 + lineBytes);
  const numbers = texts
    .join('')
    .trimEnd()
    .split('\n')
    .map((line) => Number(/^\S+Z #(\d+) x+$/.exec(line)[1]));
  expect(numbers.length).toBeGreaterThan(60);
  expect(numbers).toEqual(numbers.map((_, index) => 120 - numbers.length + index));
});

test('a log that could not be written carries on once it can', async () => {
  const { folder } = temporaryFolder();
  const file = join(folder, LOG_FILE);
  mkdirSync(file);
  const [log, witness] = [openLog(folder), openLog(folder)];
  witness.write('Lost');
  await witness.close();

  rmSync(file, { recursive: true });
  await until(() => log.write('Back') ?? (existsSync(file) && readFileSync(file, 'utf8').includes('Back')));
  await log.close();
  expect(readFileSync(file, 'utf8')).not.toContain('Lost');
});
