export default {
  // Programs that are started by their path, which no import leads to.
  entry: [
    'scripts/*.{js,ts}',
    'scripts/lib/{draw-icons,import-rules,trim-runtime}.js',
    'electron/main/entry.ts',
    'electron/cli/index.ts',
    'electron/preload/index.ts',
    'electron/core/process/reaper-main.ts',
    'electron/demo/inbox-server.ts',
    'renderer/main.tsx',
    'shared/api/sent.ts',
    'test/bench/bench.ts',
    'test/bench/window/{blank/main.js,replay/child.js,write-history.ts,write-huge-history.ts}',
    'test/fixtures/**/*.{js,mjs,ts}',
    'test/install/{*.spec,playwright.config}.ts',
    'test/screenshots/*.ts',
    'test/soak/soak.ts',
    'test/support/write-data-folder.ts',
  ],
  // Likewise started by their path.
  ignoreDependencies: ['@anthropic-ai/claude-code', /^@modelcontextprotocol\/server-/, 'electron-builder'],
  // The system's own, not a package's.
  ignoreBinaries: ['apt-cache', 'ldd', 'micromamba', 'unshare'],
  // A type that is part of an exported one may keep its name.
  ignoreExportsUsedInFile: { interface: true, type: true },
};
