import { homedir } from 'node:os';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { AgentInput } from '../../../shared/agent/definition.ts';
import { dataFolderPath } from '../../core/app/data-folder.ts';
import { readOwnerRecord } from '../../core/app/owner-record.ts';
import { withApi } from '../connection.ts';
import { must } from '../failure.ts';
import { openWindow } from '../open-window.ts';
import { print } from '../terminal.ts';
import { addDemoAgents } from './add-agents.ts';

/** What a window needs of the user's environment: its display, desktop, language and clock. */
const DESKTOP_VARIABLE =
  /^(DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|DBUS_SESSION_BUS_ADDRESS|XDG_(RUNTIME_DIR|SESSION_TYPE|CURRENT_DESKTOP)|LANG|TZ|TICKWORK_DEV_URL)$/;
const POLL_MS = 100;

/** Opens the window on these agents, running, and returns when it has quit. */
export async function tourInWindow(env: Record<string, string>, agents: AgentInput[]): Promise<void> {
  let ids: number[] = [];
  await withApi(
    'edit',
    async (api) => {
      ids = await addDemoAgents(api, agents);
    },
    env,
  );
  print('\nshop-cleanup is about to make a mistake. Find it in its Changes tab, and undo it.');
  print('Add “Sign as The Help Desk” to the prompt of support-inbox, and press Try to see what it would have sent.');
  print('Quit the window to end the demo.');

  const quit = new AbortController();
  const window = openWindow({ ...desktopVariables(), ...env }).finally(() => quit.abort());
  await Promise.all([window, startOnceOpen(env, ids, quit.signal)]);
}

async function startOnceOpen(env: Record<string, string>, ids: number[], quit: AbortSignal): Promise<void> {
  while (readOwnerRecord(dataFolderPath(env)) === null) {
    await delay(POLL_MS);
    if (quit.aborted) return;
  }
  await withApi(
    'act',
    async (api) => {
      for (const agentId of ids) must(await api.call('agents.act', { agentId, action: 'resume' }));
    },
    env,
  );
}

function desktopVariables(): NodeJS.ProcessEnv {
  const own = Object.entries(process.env).filter(([name]) => DESKTOP_VARIABLE.test(name));
  // X would look for this file in the demo's home.
  return { XAUTHORITY: path.join(homedir(), '.Xauthority'), ...Object.fromEntries(own) };
}
