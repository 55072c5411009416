/** The IPC channels. They stand apart from the bridge's schemas so that the preload bundles no library. */
export const CHANNELS = {
  api: 'tickwork:api',
  desktop: 'tickwork:desktop',
  pushes: 'tickwork:pushes',
  commandWaiting: 'tickwork:command-waiting',
} as const;
