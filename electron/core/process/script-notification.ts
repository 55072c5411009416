import { execFile } from 'node:child_process';

/** The words are arguments, so nothing in them is read as script. */
const APPLESCRIPT = ['on run argv', 'display notification (item 2 of argv) with title (item 1 of argv)', 'end run'];

/** Shows a notification on macOS through a program of Apple's own, which needs no signature of ours. */
export function notifyByScript(title: string, body: string, onFailure: (error: Error) => void): void {
  const words = [title, body].map((text) => text.replaceAll('\0', ''));
  execFile('/usr/bin/osascript', [...APPLESCRIPT.flatMap((line) => ['-e', line]), '--', ...words], (error) => {
    if (error) onFailure(error);
  });
}
