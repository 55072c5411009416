import type { PageCommand } from '../../shared/bridge.ts';
import { CHANNELS } from '../../shared/channels.ts';
import { currentWindow, showWindow } from './window.ts';

let waiting: PageCommand | null = null;

/** Shows the window and has its page do this. The page fetches it, so one that is still loading misses nothing. */
export function commandPage(command: PageCommand): void {
  waiting = command;
  showWindow();
  currentWindow()?.webContents.send(CHANNELS.commandWaiting);
}

export function takePageCommand(): PageCommand | null {
  const command = waiting;
  waiting = null;
  return command;
}
