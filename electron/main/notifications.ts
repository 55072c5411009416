import { setTimeout as delay } from 'node:timers/promises';
import { app, Notification } from 'electron';
import type { ApiClient } from '../../shared/api/contract.ts';
import { type Alert, Alerts } from '../core/alerts/alerts.ts';
import { mergeAlerts, type MergedAlerts } from '../core/alerts/merge-alerts.ts';
import { commandPage } from './page-commands.ts';
import { resourcePath } from './resources.ts';
import { tellAnotherWay } from './undelivered.ts';
import { currentWindow } from './window.ts';

/** One cause, such as a usage limit, reaches every agent within this. */
const MERGE_MS = 500;
/** However much happens, the desktop is interrupted no more often. */
const LEAST_GAP_MS = 5000;

/** Keeps at most one notification on the desktop, which tells of all that has not been seen. */
export function notifyDesktop(api: ApiClient, nameOf: (agentId: number) => string | undefined): void {
  const alerts = new Alerts();
  const told = new WeakSet<Alert>();
  let shown: Notification | null = null;
  let shownAt = -Infinity;
  let timer: NodeJS.Timeout | null = null;

  function withdraw(): void {
    shown?.close();
    shown = null;
  }

  async function tell(): Promise<void> {
    await app.whenReady();
    timer = null;
    const names = new Map<number, string>();
    const asked = new Set(alerts.unseen.map(({ agentId }) => agentId));
    for (const agentId of asked) {
      const late = delay(MERGE_MS, null);
      // A slow machine must not hold up the news of the others.
      const agent = await Promise.race([api.call('agents.get', { agentId }), late]);
      if (agent === null) names.set(agentId, nameOf(agentId) ?? '');
      else if (agent.ok && agent.value.definition.notifications)
        names.set(agentId, nameOf(agentId) ?? agent.value.definition.name);
    }
    // Someone who is at the window sees approvals and holds there, on any screen.
    const isAtWindow = currentWindow()?.isFocused() === true;
    alerts.drop(
      ({ agentId, kind }) => (asked.has(agentId) && !names.has(agentId)) || (isAtWindow && kind !== 'message'),
    );
    const due = alerts.unseen.filter(({ agentId }) => names.has(agentId));
    const merged = mergeAlerts(due, (agentId) => names.get(agentId) ?? '');
    if (merged === null || due.every((alert) => told.has(alert))) return;

    for (const alert of due) told.add(alert);
    withdraw();
    shownAt = performance.now();
    shown = show(merged, () => alerts.drop((alert) => told.has(alert)));
  }

  api.onPushes((pushes) => {
    for (const push of pushes) alerts.receive(push, performance.now());
    if (!alerts.unseen.some((alert) => told.has(alert))) withdraw();
    if (alerts.unseen.every((alert) => told.has(alert))) return;
    timer ??= setTimeout(() => void tell(), Math.max(MERGE_MS, shownAt + LEAST_GAP_MS - performance.now()));
  });
  app.on('browser-window-focus', () => {
    alerts.drop((alert) => told.has(alert));
    withdraw();
  });
}

function show({ title, body, opens }: MergedAlerts, onSeen: () => void): Notification {
  const notification = new Notification({ title, body: asPlainText(body), icon: resourcePath('icon.png') });
  notification.on('click', () => {
    onSeen();
    commandPage(opens);
  });
  notification.on('failed', () => tellAnotherWay(title, body));
  notification.show();
  return notification;
}

/** Linux desktops read a body as markup, in which an agent could plant a link. */
function asPlainText(body: string): string {
  return process.platform === 'linux' ? body.replaceAll('&', '&amp;').replaceAll('<', '&lt;') : body;
}
