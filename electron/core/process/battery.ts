import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { SECOND_MS } from '../../../shared/duration.ts';
import { findProgram } from './find-program.ts';

const ANSWER_TIMEOUT_MS = 10 * SECOND_MS;
const WINDOWS_QUESTION = '(Get-CimInstance Win32_Battery).BatteryStatus';

/** A system that does not say is taken to be on mains power. */
export async function isOnBattery(
  searchPath: string,
  signal: AbortSignal,
  platform = process.platform,
): Promise<boolean> {
  async function ask(name: string, args: string[]): Promise<string> {
    const file = findProgram(name, searchPath);
    const options = { stdin: 'ignore', reject: false, timeout: ANSWER_TIMEOUT_MS, cancelSignal: signal } as const;
    return file === null ? '' : (await execa(file, args, options)).stdout;
  }

  if (platform === 'darwin') return /drawing from '(Battery|UPS) Power'/.test(await ask('pmset', ['-g', 'batt']));
  // Discharging, low and critical.
  if (platform === 'win32')
    return /^[145]\s*$/m.test(await ask('powershell', ['-NoProfile', '-Command', WINDOWS_QUESTION]));
  return hasDischargingBattery('/sys/class/power_supply');
}

/** In Linux's list of power supplies, where the battery of a mouse has the scope "Device". */
export function hasDischargingBattery(folder: string): boolean {
  try {
    return readdirSync(folder)
      .map((supply) => readFileSync(join(folder, supply, 'uevent'), 'utf8'))
      .some(
        (facts) => facts.includes('POWER_SUPPLY_STATUS=Discharging') && !facts.includes('POWER_SUPPLY_SCOPE=Device'),
      );
  } catch {
    return false;
  }
}
