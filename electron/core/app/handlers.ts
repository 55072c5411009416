import type { MethodName } from '../../../shared/api/contract.ts';
import type { Settings } from '../../../shared/settings.ts';
import type { Phone } from '../alerts/phone.ts';
import type { Fleet } from '../fleet/fleet.ts';
import type { AgentDriver } from '../interfaces/driver.ts';
import type { Spawner } from '../process/spawner.ts';
import type { Store } from '../store/agent-store.ts';
import type { SandboxProbe } from '../workplace/sandbox/probe.ts';
import { actionHandlers } from './handlers/actions.ts';
import { agentHandlers } from './handlers/agents.ts';
import { alertHandlers } from './handlers/alerts.ts';
import { appHandlers } from './handlers/app.ts';
import { changeHandlers } from './handlers/changes.ts';
import { checkHandlers } from './handlers/checks.ts';
import { conversationHandlers } from './handlers/conversations.ts';
import { folderHandlers } from './handlers/folder.ts';
import type { Handlers } from './handlers/handler.ts';
import { historyHandlers } from './handlers/history.ts';
import { inboxHandlers } from './handlers/inbox.ts';
import { memoryHandlers } from './handlers/memory.ts';
import { mergeHandlers } from './handlers/merge.ts';
import { reportHandlers } from './handlers/report.ts';
import { sandboxHandlers } from './handlers/sandbox.ts';
import { scopeHandlers } from './handlers/scope.ts';
import { terminalHandlers } from './handlers/terminal.ts';
import { tickTextHandlers } from './handlers/tick-text.ts';
import { trialHandlers } from './handlers/trials.ts';
import { triggerHandlers } from './handlers/triggers.ts';
import type { StoredSettings } from './stored-settings.ts';

/** `watch` is about one client, so its session answers it. */
export type ApiHandlers = Handlers<Exclude<MethodName, 'watch'>>;

export interface HandlerNeeds {
  fleet: Fleet;
  phone: Phone;
  store: Store;
  spawner: Spawner;
  log: (message: string) => void;
  driver: AgentDriver;
  probe: SandboxProbe;
  settings: StoredSettings;
  dataFolder: string;
  isOwner: boolean;
  baseEnv: () => Promise<Record<string, string>>;
  onSettingsChange: (settings: Settings) => void;
}

export function createHandlers(needs: HandlerNeeds): ApiHandlers {
  const { fleet, phone, store, spawner, log, driver, settings, dataFolder, isOwner, baseEnv, onSettingsChange } = needs;
  return {
    ...appHandlers({ fleet, phone, driver, probe: needs.probe, settings, dataFolder, onSettingsChange }),
    ...agentHandlers(fleet, store, baseEnv),
    ...alertHandlers(phone),
    ...actionHandlers(fleet, store, phone, isOwner),
    ...conversationHandlers(fleet, store.database, driver.transcripts, isOwner),
    ...changeHandlers(fleet),
    ...checkHandlers(
      fleet,
      { dataFolder, spawner, baseEnv, log, probe: needs.probe, driverSecrets: driver.secrets },
      isOwner,
    ),
    ...trialHandlers(fleet, isOwner),
    ...inboxHandlers(fleet),
    ...memoryHandlers(fleet),
    ...mergeHandlers(fleet, isOwner),
    ...terminalHandlers(fleet, isOwner),
    ...scopeHandlers(fleet),
    ...sandboxHandlers(fleet),
    ...folderHandlers(fleet, { database: store.database, transcripts: driver.transcripts, baseEnv }),
    ...reportHandlers(fleet, store, phone),
    ...historyHandlers(fleet, store.database),
    ...tickTextHandlers(fleet, store.database),
    ...triggerHandlers(fleet, store.database, isOwner),
  };
}
