import type { ApiClient } from '../../../shared/api/contract.ts';
import { MINUTE_MS } from '../../../shared/duration.ts';
import { shouldStayAwake } from '../../../shared/should-stay-awake.ts';
import { FleetView } from '../../core/app/fleet-view.ts';
import { isOnBattery } from '../../core/process/battery.ts';
import { blockSleep, type SleepBlocker } from '../../core/process/sleep-blocker.ts';
import { must } from '../failure.ts';
import { print } from '../terminal.ts';

const CHECK_POWER_EVERY_MS = MINUTE_MS;

/** Keeps the system from sleeping under the agents, as the window does. Returns how to end that. */
export async function stayAwake(api: ApiClient, searchPath: string): Promise<() => Promise<void>> {
  const fleet = new FleetView();
  const ended = new AbortController();
  const facts = { keepAwake: must(await api.call('settings.get', {})).keepAwake, isOnBattery: false };
  let blocker: SleepBlocker | null = null;
  let released: Promise<unknown> = Promise.resolve();
  let hasFailed = false;
  let isWaitingToRetry = false;

  function adjust(): void {
    if (!ended.signal.aborted && !isWaitingToRetry && shouldStayAwake(fleet.agents, facts)) {
      blocker ??= blockSleep(searchPath, onFailure);
    } else if (blocker !== null) {
      released = Promise.all([released, blocker.release()]).then(() => undefined);
      blocker = null;
    }
  }

  function onFailure(reason: string): void {
    if (!hasFailed) print(`The system may sleep under the agents: it cannot be kept awake (${reason}).`, 'warning');
    hasFailed = true;
    isWaitingToRetry = true;
    blocker = null;
  }

  async function checkPower(): Promise<void> {
    facts.isOnBattery = await isOnBattery(searchPath, ended.signal);
    isWaitingToRetry = false;
    adjust();
  }

  api.onPushes((pushes) => {
    const changed = pushes.findLast((push) => push.type === 'settings');
    if (!changed) return;
    facts.keepAwake = changed.settings.keepAwake;
    adjust();
  });
  fleet.onChange(adjust);
  await fleet.follow(api);
  let checked = checkPower();
  const timer = setInterval(() => {
    checked = checkPower();
  }, CHECK_POWER_EVERY_MS).unref();

  return async () => {
    clearInterval(timer);
    ended.abort();
    adjust();
    await Promise.all([released, checked]);
  };
}
