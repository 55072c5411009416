import type { ElectronApplication } from '@playwright/test';

/** Xvfb has no tray, notification service or person, so the last step toward each is recorded instead. */
export async function spyOnDesktop(app: ElectronApplication) {
  await app.evaluate(({ dialog, Notification, Tray }) => {
    const spied = {
      notifications: [],
      questions: [],
      answer: 0,
      paths: [],
      tooltip: '',
      icon: '',
      trayMenus: new Set(),
    };
    globalThis.spied = spied;
    Notification.prototype.show = function () {
      spied.notifications.push(this);
    };
    Notification.prototype.close = function () {
      spied.notifications = spied.notifications.filter((shown) => shown !== this);
    };
    Tray.prototype.setToolTip = (text) => (spied.tooltip = text);
    Tray.prototype.setImage = (path) => (spied.icon = path);
    Tray.prototype.setContextMenu = (menu) => spied.trayMenus.add(menu);
    dialog.showOpenDialog = () => Promise.resolve({ filePaths: spied.paths.splice(0, 1) });
    dialog.showSaveDialog = () => Promise.resolve({ filePath: spied.paths.shift() });
    dialog.showMessageBox = ({ message }) => {
      spied.questions.push(message);
      return Promise.resolve({ response: spied.answer });
    };
  });

  return {
    notifications: () => app.evaluate(() => globalThis.spied.notifications.map(({ title, body }) => ({ title, body }))),
    clickNotification: () => app.evaluate(() => globalThis.spied.notifications.at(-1).emit('click')),
    tray: () =>
      app.evaluate(({ nativeImage }) => {
        const { tooltip, icon } = globalThis.spied;
        return `${tooltip} (${nativeImage.createFromPath(icon).isEmpty() ? 'no icon' : icon.split(/[\\/]/).at(-1)})`;
      }),
    /** Each menu that the tray was ever given, as the system would read it. */
    trayMenus: () =>
      app.evaluate(() =>
        [...globalThis.spied.trayMenus].map((menu) =>
          menu.items.flatMap((_, at) => (menu.isVisibleAt(at) && menu.getLabelAt(at)) || []),
        ),
      ),
    clickInTray: (label: string) =>
      app.evaluate(
        (_, wanted) =>
          [...globalThis.spied.trayMenus]
            .at(-1)
            .items.find((item) => item.label === wanted)
            .click(),
        label,
      ),
    clickInMenu: (label: string) =>
      app.evaluate(({ Menu }, wanted) => {
        const items = Menu.getApplicationMenu().items.flatMap(({ submenu }) => submenu.items);
        items.find((item) => item.label === wanted).click();
      }, label),
    questions: () => app.evaluate(() => globalThis.spied.questions),
    willAnswer: (button: number) => app.evaluate((_, answer) => (globalThis.spied.answer = answer), button),
    willPick: (...paths: string[]) => app.evaluate((_, picked) => (globalThis.spied.paths = picked), paths),
    async closeWindow() {
      await app.evaluate(({ BrowserWindow }) => {
        const [window] = BrowserWindow.getAllWindows();
        const closed = new Promise((resolve) => window.once('closed', () => resolve(null)));
        window.close();
        return closed;
      });
    },
  };
}
