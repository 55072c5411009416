import { app, Menu, type MenuItemConstructorOptions, shell } from 'electron';
import type { PageCommand } from '../../shared/bridge.ts';
import type { FleetView } from '../core/app/fleet-view.ts';
import { commandPage } from './page-commands.ts';
import { quitAfterWarning } from './quit.ts';
import { resourcePath } from './resources.ts';

type Item = MenuItemConstructorOptions;

const SEPARATOR: Item = { type: 'separator' };
const IS_MAC = process.platform === 'darwin';

export function installMenu(fleet: FleetView, dataFolder: string): void {
  const settings = pageItem('Settings…', { type: 'open-screen', screen: 'settings' }, 'CmdOrCtrl+,');
  const quit: Item = { label: 'Quit Tickwork', accelerator: 'CmdOrCtrl+Q', click: () => void quitAfterWarning(fleet) };
  const about: Item = { role: 'about' };
  const appMenu = [about, SEPARATOR, settings, SEPARATOR, ...roles('services', 'hide', 'hideOthers'), SEPARATOR, quit];
  const file: Item[] = [
    pageItem('New Agent…', { type: 'new-agent' }, 'CmdOrCtrl+N'),
    pageItem('Import Agent…', { type: 'import-agent' }, 'CmdOrCtrl+O'),
    pageItem('Export Agent…', { type: 'export-agent' }),
    pageItem('Duplicate Agent', { type: 'duplicate-agent' }),
    SEPARATOR,
    ...(IS_MAC ? roles('close') : [settings, SEPARATOR, ...roles('close'), quit]),
  ];
  const view: Item[] = [
    pageItem('All Agents', { type: 'open-screen', screen: 'fleet' }),
    SEPARATOR,
    ...roles('resetZoom', 'zoomIn', 'zoomOut', 'togglefullscreen'),
    ...(app.isPackaged ? [] : [SEPARATOR, ...roles('reload', 'toggleDevTools')]),
  ];
  const help: Item[] = [
    { label: 'Show Data Folder', click: () => void shell.openPath(dataFolder) },
    ...(IS_MAC ? [] : [about]),
  ];

  app.setAboutPanelOptions({
    applicationName: 'Tickwork',
    applicationVersion: app.getVersion(),
    iconPath: resourcePath('icon.png'),
  });
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      ...(IS_MAC ? [{ label: app.name, submenu: appMenu }] : []),
      { label: '&File', submenu: file },
      { role: 'editMenu' },
      { label: '&View', submenu: view },
      ...(IS_MAC ? roles('windowMenu') : []),
      { role: 'help', submenu: help },
    ]),
  );
}

/** Electron has no menu for a right click until it is given one. */
export function installContextMenu(): void {
  app.on('web-contents-created', (_event, page) => {
    page.on('context-menu', (_click, { isEditable, selectionText }) => {
      const items = isEditable ? roles('cut', 'copy', 'paste', 'selectAll') : selectionText ? roles('copy') : [];
      if (items.length > 0) Menu.buildFromTemplate(items).popup();
    });
  });
}

function pageItem(label: string, command: PageCommand, accelerator?: string): Item {
  return { label, accelerator, click: () => commandPage(command) };
}

function roles(...names: Item['role'][]): Item[] {
  return names.map((role) => ({ role }));
}
