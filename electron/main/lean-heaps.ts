import { setFlagsFromString } from 'node:v8';
import { app } from 'electron';

const PAGE_SEMI_SPACE_MB = 2;

/**
 * V8 answers a burst of work by growing its young generation to many times all that Tickwork keeps alive. Little of an
 * agent's output outlives its turn of the event loop, so a small one is as quick. Call it before the app is ready.
 */
export function keepHeapsLean(): void {
  // This process's heap exists already, so its limit is fixed, but its growth is not.
  setFlagsFromString('--semi-space-growth-factor=1');
  app.commandLine.appendSwitch('js-flags', `--max-semi-space-size=${PAGE_SEMI_SPACE_MB}`);
}
