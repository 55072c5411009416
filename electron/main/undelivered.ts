import { execFile } from 'node:child_process';
import { app } from 'electron';
import type { MergedAlerts } from './merge-alerts.ts';
import { currentWindow } from './window.ts';

/** The words are arguments, so nothing in them is read as script. */
const APPLESCRIPT = ['on run argv', 'display notification (item 2 of argv) with title (item 1 of argv)', 'end run'];

/** For a notification that the system refused, as macOS does with every one of an app that is not signed. */
export function tellAnotherWay(
  { title, body }: Pick<MergedAlerts, 'title' | 'body'>,
  platform = process.platform,
): void {
  if (platform !== 'darwin') {
    const window = currentWindow();
    if (window === null || window.isFocused()) return;
    window.flashFrame(true);
    window.once('focus', () => window.flashFrame(false));
    return;
  }
  app.dock?.bounce('informational');
  const words = [title, body].map((text) => text.replaceAll('\0', ''));
  execFile('/usr/bin/osascript', [...APPLESCRIPT.flatMap((line) => ['-e', line]), '--', ...words], (error) => {
    if (error) console.error(error);
  });
}
