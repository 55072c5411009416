import { contextBridge, ipcRenderer } from 'electron';
import type { Push } from '../../shared/api/push.ts';
import type { Bridge } from '../../shared/bridge.ts';
import { CHANNELS } from '../../shared/channels.ts';

const bridge: Bridge = {
  call: (method, params) => ipcRenderer.invoke(CHANNELS.api, method, params),
  desktop: (method, params) => ipcRenderer.invoke(CHANNELS.desktop, method, params),
  onCommandWaiting(listener) {
    ipcRenderer.on(CHANNELS.commandWaiting, () => listener());
  },
  onPushes(listener) {
    // The event carries Electron objects, which must not reach the page.
    const forward = (_event: unknown, pushes: Push[]): void => {
      listener(pushes);
    };
    ipcRenderer.on(CHANNELS.pushes, forward);
    return () => {
      ipcRenderer.off(CHANNELS.pushes, forward);
    };
  },
};

contextBridge.exposeInMainWorld('tickwork', bridge);
