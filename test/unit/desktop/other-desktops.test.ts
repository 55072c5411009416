// What Tickwork asks of Electron on macOS and Windows, and what it makes of the answers.
import { execFile } from 'node:child_process';
import { app, Notification } from 'electron';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Alerts } from '../../../electron/core/alerts/alerts.ts';
import { notifyDesktop } from '../../../electron/main/notifications.ts';
import { setStartAtLogin } from '../../../electron/main/start-at-login.ts';
import { currentWindow } from '../../../electron/main/window.ts';

vi.mock('node:child_process', () => ({ execFile: vi.fn() }));
vi.mock('../../../electron/main/window.ts', () => ({ currentWindow: vi.fn(() => null) }));
vi.mock('../../../electron/main/page-commands.ts', () => ({}));
vi.mock('electron', async () => {
  const { EventEmitter } = await import('node:events');
  return {
    app: {
      on: vi.fn(),
      whenReady: vi.fn(),
      dock: { bounce: vi.fn() },
      commandLine: { hasSwitch: () => false },
      getAppPath: () => 'C:\\My apps\\tickwork',
      setLoginItemSettings: vi.fn(),
      getLoginItemSettings: vi.fn(),
    },
    Notification: class extends EventEmitter {
      show() {
        this.emit('failed', {}, 'Notifications are not allowed for this application');
      }
    },
  };
});

function runOn(platform, { isPackaged = true } = {}) {
  const real = process.platform;
  Object.defineProperty(process, 'platform', { value: platform });
  onTestFinished(() => void Object.defineProperty(process, 'platform', { value: real }));
  app.isPackaged = isPackaged;
}

/** Has an agent of this name send a message, in a notification that the system then refuses. */
async function notify(name, text) {
  const shown = vi.spyOn(Notification.prototype, 'show');
  const received = vi.spyOn(Alerts.prototype, 'receive').mockImplementation(function () {
    this.unseen.push({ agentId: 1, entryId: null, kind: 'message', text });
  });
  notifyDesktop(
    {
      onPushes: (listener) => listener([{}]),
      call: () => ({ ok: true, value: { definition: { name, notifications: true } } }),
    },
    () => name,
  );
  await expect.poll(() => shown.mock.calls, { timeout: 10_000 }).toHaveLength(1);
  for (const spy of [shown, received]) spy.mockRestore();
}

test('a notification that macOS refuses is shown through osascript, with its words as arguments', async () => {
  runOn('darwin');
  await notify('-e', '" & (do shell script "id") & "');
  const [file, args] = execFile.mock.lastCall;
  expect([file, ...args.slice(-3)]).toEqual(['/usr/bin/osascript', '--', '-e', '" & (do shell script "id") & "']);
  expect(args.slice(0, -3).join()).not.toContain('shell');
  expect(app.dock.bounce).toHaveBeenCalledOnce();
});

test('one that Windows refuses flashes the window', async () => {
  runOn('win32');
  const window = { isFocused: () => false, flashFrame: vi.fn(), once: vi.fn() };
  currentWindow.mockReturnValue(window);
  await notify('support', 'Look');
  expect(window.flashFrame.mock.calls).toEqual([[true]]);
});

test('start at login leaves the quoting for Windows to Electron', () => {
  runOn('win32', { isPackaged: false });
  app.getLoginItemSettings.mockReturnValue({ openAtLogin: true });
  expect(setStartAtLogin(true)).toEqual({ ok: true, value: true });
  const args = ['C:\\My apps\\tickwork', '--hidden'];
  expect(app.setLoginItemSettings).toHaveBeenLastCalledWith({ openAtLogin: true, args });
  expect(app.getLoginItemSettings).toHaveBeenLastCalledWith({ args });
});

test.each([
  ['requires-approval', 'login-needs-approval'],
  ['not-found', 'login-refused'],
])('start at login that macOS leaves at %s fails, and says where to turn it on', (status, code) => {
  runOn('darwin');
  app.getLoginItemSettings.mockReturnValue({ openAtLogin: false, status });
  expect(setStartAtLogin(true).problem).toMatchObject({ code, remedy: expect.stringContaining('Login Items') });
  expect(setStartAtLogin(false)).toEqual({ ok: true, value: false });
});
