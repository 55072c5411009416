import { readFileSync } from 'node:fs';
import { builtinModules } from 'node:module';
import tailwindcss from '@tailwindcss/vite';
import react from '@vitejs/plugin-react';
import { defineConfig, type Plugin, type UserConfig } from 'vite';
import { apiShapes } from './scripts/lib/api-shapes.js';

const PROVIDED_BY_ELECTRON = ['electron', /^node:/, ...builtinModules];

/** Vite lists the licences of what scripts import. These come in through a style sheet. */
const STYLE_PACKAGES = ['tailwindcss', '@fontsource-variable/inter', '@fontsource-variable/jetbrains-mono'];

const styleLicenses: Plugin = {
  name: 'style-licenses',
  generateBundle() {
    const sections = STYLE_PACKAGES.map(
      (name) => `## ${name}\n\n${readFileSync(`${import.meta.dirname}/node_modules/${name}/LICENSE`, 'utf8')}`,
    );
    this.emitFile({ type: 'asset', fileName: 'licenses/styles.md', source: sections.join('\n') });
  },
};

/** What another machine sends is checked against the API's own types. */
const apiTypes: Plugin = {
  name: 'api-types',
  generateBundle() {
    this.emitFile({ type: 'asset', fileName: 'api-shapes.json', source: JSON.stringify(apiShapes()) });
  },
};

const renderer: UserConfig = {
  root: 'renderer',
  base: './',
  plugins: [react(), tailwindcss(), styleLicenses],
  server: { host: '127.0.0.1' },
  build: {
    outDir: '../dist/renderer',
    emptyOutDir: true,
    target: 'esnext',
    license: { fileName: 'licenses/window.md' },
    // The content security policy allows no data: fonts.
    assetsInlineLimit: 0,
    // The warning is about download time, and this is read from disk.
    chunkSizeWarningLimit: Infinity,
    reportCompressedSize: false,
    // Each file is a request to the main process, which has the most to do at launch.
    rolldownOptions: { output: { codeSplitting: { groups: [{ name: 'shell', tags: ['$initial'] }] } } },
  },
};

/** Everything that runs on Node, Electron's or the system's. Dependencies are bundled, but for the native node-pty. */
const electron: UserConfig = {
  plugins: [apiTypes],
  // jsonc-parser's CommonJS build requires its parts in a way that no bundler can follow.
  ssr: { noExternal: true, resolve: { mainFields: ['module', 'main'] } },
  // write-file-atomic reads it, and a module has none.
  define: { __filename: 'import.meta.filename' },
  build: {
    ssr: true,
    ssrEmitAssets: true,
    outDir: 'dist/electron',
    target: 'node22',
    license: { fileName: 'licenses/core.md' },
    reportCompressedSize: false,
    rolldownOptions: {
      input: {
        main: 'electron/main/entry.ts',
        cli: 'electron/cli/index.ts',
        reaper: 'electron/core/process/reaper-main.ts',
        'inbox-server': 'electron/demo/inbox-server.ts',
      },
      external: [...PROVIDED_BY_ELECTRON, 'node-pty'],
      // One flat folder, so that `import.meta.dirname` is the same wherever a module ends up.
      output: {
        entryFileNames: '[name].js',
        chunkFileNames: '[name]-[hash].js',
        // The engine reads and keeps the whole source, and keeps it in half the room if it is ASCII.
        comments: false,
        charset: 'ascii',
      },
    },
  },
};

/** A sandboxed preload is one CommonJS file. */
const preload: UserConfig = {
  build: {
    lib: { entry: 'electron/preload/index.ts', formats: ['cjs'], fileName: () => 'preload.cjs' },
    outDir: 'dist/electron',
    emptyOutDir: false,
    minify: false,
    reportCompressedSize: false,
    rolldownOptions: { external: ['electron'] },
  },
};

const BY_MODE: Record<string, UserConfig> = { electron, preload };

export default defineConfig(({ mode }) => BY_MODE[mode] ?? renderer);
