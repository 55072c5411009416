import { contextBridge, ipcRenderer } from 'electron';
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
    ipcRenderer.on(CHANNELS.pushes, (_event, json: string) => listener(json));
  },
};

contextBridge.exposeInMainWorld('tickwork', bridge);
