import { app, Menu, type MenuItemConstructorOptions, Tray } from 'electron';
import type { ApiClient } from '../../shared/api/contract.ts';
import { oneLine } from '../../shared/format.ts';
import { CONFINEMENT_MARKS } from '../../shared/sandbox/walls.ts';
import { type Action, type AgentStatus, needsUser } from '../../shared/status.ts';
import { type FleetSummary, summariseFleet } from './fleet-summary.ts';
import type { FleetView } from '../core/app/fleet-view.ts';
import { commandPage } from './page-commands.ts';
import { quitAfterWarning } from './quit.ts';
import { resourcePath } from './resources.ts';
import { showWindow } from './window.ts';

/** A menu is for a glance, and the window lists them all. */
const MAX_AGENTS_LISTED = 12;
const MAX_NAME_LENGTH = 40;
/** An agent may tick ten times a second, and some desktops close a menu that is replaced. */
const REDRAW_GAP_MS = 1000;

/** The fleet's state while the window is closed: a tray icon, and a count on the dock's. */
export function showTray(api: ApiClient, fleet: FleetView): void {
  const tray = new Tray(iconOf('off'));
  // On macOS a click opens the menu.
  if (process.platform !== 'darwin') tray.on('click', showWindow);
  // One menu whose items change, since Electron 41.1 never frees a menu that was replaced.
  const menu = Menu.buildFromTemplate(menuOf(api, fleet, summariseFleet([])));
  let drawn = '';
  let timer: NodeJS.Timeout | null = null;

  function draw(): void {
    timer = null;
    const summary = summariseFleet(fleet.agents, fleet.unseenMachines);
    const template = menuOf(api, fleet, summary);
    const content = JSON.stringify(template);
    if (content === drawn) return;
    drawn = content;
    tray.setImage(iconOf(summary.look));
    tray.setToolTip(`Tickwork: ${summary.text}`);
    for (const [index, item] of menu.items.entries()) {
      if (item.type === 'normal') Object.assign(item, template[index]);
    }
    tray.setContextMenu(menu);
    app.setBadgeCount(summary.needingUser);
  }

  fleet.onChange(() => (timer ??= setTimeout(draw, REDRAW_GAP_MS)));
  draw();
}

function iconOf(look: FleetSummary['look']): string {
  return resourcePath(`tray/${look}.png`);
}

/** Always the same number of items, of the same types. */
function menuOf(api: ApiClient, fleet: FleetView, summary: FleetSummary): MenuItemConstructorOptions[] {
  const rank = (agent: AgentStatus): number => Number(!needsUser(agent));
  const listed = fleet.agents
    .filter((agent) => agent.state !== 'stopped' || needsUser(agent))
    .sort((a, b) => rank(a) - rank(b) || a.name.localeCompare(b.name));
  const forAll = (label: string, want: AgentStatus['want'], action: Action): MenuItemConstructorOptions => ({
    label,
    enabled: fleet.agents.some((agent) => agent.want === want),
    click() {
      for (const agent of fleet.agents)
        if (agent.want === want) void api.call('agents.act', { agentId: agent.id, action });
    },
  });
  return [
    { label: 'Open Tickwork', click: showWindow },
    { type: 'separator' },
    { label: summary.text, enabled: false },
    ...Array.from({ length: MAX_AGENTS_LISTED }, (_, index) => agentItem(listed[index])),
    { type: 'separator' },
    forAll('Pause all', 'running', 'pause'),
    forAll('Resume all', 'paused', 'resume'),
    { type: 'separator' },
    { label: 'Quit Tickwork', click: () => void quitAfterWarning(fleet) },
  ];
}

function agentItem(agent: AgentStatus | undefined): MenuItemConstructorOptions {
  if (agent === undefined) return { label: '', visible: false };
  const { id, name, state, sandbox } = agent;
  const mark = sandbox === 'full' ? '' : ` (${CONFINEMENT_MARKS[sandbox].toLowerCase()})`;
  return {
    id: `agent-${String(id)}`,
    // A single `&` would mark a menu's access key.
    label: `${oneLine(name, MAX_NAME_LENGTH).replaceAll('&', '&&')}: ${state.replace('-', ' ')}${mark}`,
    visible: true,
    click: () => commandPage({ type: 'open-agent', agentId: id, entryId: null }),
  };
}
