import { type Alert, Alerts } from '../../electron/core/alerts/alerts.ts';
import type { ApiClient } from '../../shared/api/contract.ts';

/** Gives the texts of all that the desktop would have been told since this call. */
export function followAlerts(api: ApiClient) {
  const alerts = new Alerts();
  const raised = new Set<Alert>();
  api.onPushes((pushes) => {
    for (const push of pushes) {
      alerts.receive(push, performance.now());
      for (const alert of alerts.unseen) raised.add(alert);
    }
  });
  return () => [...raised].map(({ text }) => text);
}
