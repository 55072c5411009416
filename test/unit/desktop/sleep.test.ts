import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hasDischargingBattery, isOnBattery } from '../../../electron/core/process/battery.ts';
import { blockerCommand } from '../../../electron/core/process/sleep-blocker.ts';
import { posixTest } from '../../support/posix-test.ts';
import { temporaryFolder } from '../../support/temporary-folder.ts';

test('each system is asked to hold off sleep alone, by a program that ends with its input', () => {
  expect(blockerCommand('darwin')).toEqual({ name: 'caffeinate', args: ['-i', 'cat'] });
  expect(blockerCommand('linux').args.join(' ')).toMatch(/^--what=sleep .* cat$/);
  const script = Buffer.from(blockerCommand('win32').args.at(-1), 'base64').toString('utf16le');
  expect(script).toContain(`SetThreadExecutionState([uint32]${0x8000_0000 + 0x1})`);
  expect(script).toMatch(/In\.ReadToEnd\(\)$/);
});

test("on Linux a laptop's discharging battery counts, and a mouse's does not", () => {
  const { folder, write } = temporaryFolder({
    'mouse/uevent': 'POWER_SUPPLY_STATUS=Discharging\nPOWER_SUPPLY_SCOPE=Device\n',
    'BAT0/uevent': 'POWER_SUPPLY_STATUS=Not charging\n',
  });
  expect([hasDischargingBattery(folder), hasDischargingBattery(join(folder, 'none'))]).toEqual([false, false]);
  write('BAT0/uevent', 'POWER_SUPPLY_STATUS=Discharging\n');
  expect(hasDischargingBattery(folder)).toBe(true);
});

// The stand-ins are scripts for sh.
posixTest.each([
  ['darwin', 'pmset', "Now drawing from 'Battery Power'", true],
  ['darwin', 'pmset', "Now drawing from 'AC Power'\n -InternalBattery-0 100%; charged", false],
  ['win32', 'powershell', '1\r', true],
  ['win32', 'powershell', '2\r', false],
])('on %s, %s answering %j means that being on battery is %s', async (platform, name, answer, expected) => {
  const { folder } = temporaryFolder({ [name]: `#!/bin/sh\necho "${answer}"\n` });
  chmodSync(join(folder, name), 0o755);
  expect(await isOnBattery(folder, new AbortController().signal, platform)).toBe(expected);
});
