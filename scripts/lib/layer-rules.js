import { readdirSync } from 'node:fs';
import { inRoot } from './paths.js';

const inCore = (...folders) => folders.map((folder) => `electron/core/${folder}`);

const ABOVE_SUBJECTS = [['machines'], ['app'], ['fleet'], ['trials'], ['agent']];
const BELOW_SUBJECTS = [['interfaces'], ['journal', 'briefing', 'git'], ['files', 'process', 'store']];

/** Every other folder of the core, so that a new one is held to the rules from its first file. */
const SUBJECTS = readdirSync(inRoot('electron/core')).filter(
  (folder) => ![...ABOVE_SUBJECTS, ...BELOW_SUBJECTS].flat().includes(folder),
);

/** A folder may import the layers below its own. Folders of one layer never import each other. */
const LAYERS = [
  ['electron/main', 'electron/cli'],
  ...[...ABOVE_SUBJECTS, SUBJECTS, ...BELOW_SUBJECTS].map((folders) => inCore(...folders)),
  ['shared'],
];

const DEMO_ENTRY_POINTS = ['electron/cli/commands/demo.ts', 'electron/main/open-demo.ts'];
const RAW_IPC_USERS = ['electron/main/ipc-router.ts', 'electron/preload/**'];
const SOURCE = ['shared/**', 'electron/**', 'renderer/**'];

const ZONES = [
  ...LAYERS.flatMap((layer, depth) =>
    layer.map((folder) => ({
      target: folder,
      from: LAYERS.slice(0, depth + 1)
        .flat()
        .filter((other) => other !== folder),
      message: `${folder} may import only the layers below it.`,
    })),
  ),
  { target: ['shared', 'electron'], from: 'renderer', message: 'Nothing imports the renderer.' },
  { target: 'renderer', from: 'electron', message: 'The renderer may import only shared/.' },
  {
    target: 'electron/preload',
    from: 'electron',
    except: ['preload'],
    message: 'The preload may import only shared/.',
  },
  { target: LAYERS.flat(), from: 'electron/preload', message: 'Nothing imports the preload.' },
  { target: ['shared', 'electron', 'renderer'], from: ['test', 'scripts'], message: 'That is not shipped.' },
];

const DEMO_ZONE = { target: LAYERS.flat(), from: 'electron/demo', message: 'Only entry points import the demo.' };

const BANS = {
  execa: { regex: '^(execa|node-pty)$', message: 'Only core/process starts processes.' },
  childProcess: { regex: '^(node:)?child_process$', message: 'Only core/process starts processes.' },
  sqlite: { regex: '^node:sqlite$', message: 'Only core/store speaks SQL.' },
  electron: { regex: '^electron(/|$)', message: 'Only main and the preload use Electron.' },
  rawIpc: {
    regex: '^electron(/|$)',
    importNames: ['ipcMain', 'ipcRenderer', 'default'],
    message: 'Only the IPC router and the preload use raw IPC.',
  },
};
const NODE_BAN = { regex: '^node:', message: 'This code also runs in the sandboxed window, which has no Node.' };
const VAGUE_PATH_BAN = {
  group: ['./**', '../**', '!**/*.ts', '!**/*.tsx', '!**/*.json', '!**/*.css'],
  message: 'Name the file with its own ending, or the rules on layers and circles cannot follow the import.',
};

function allowing(files, allowed, more = []) {
  const bans = Object.entries(BANS).flatMap(([name, ban]) => (allowed.includes(name) ? [] : [ban]));
  return { files, rules: { 'no-restricted-imports': ['error', { patterns: [...bans, VAGUE_PATH_BAN, ...more] }] } };
}

function zoning(files, zones) {
  return { files, rules: { 'imports/no-restricted-paths': ['error', zones] } };
}

/** The linter's overrides that keep imports running one way. A later entry replaces an earlier one for its files. */
export const layerRules = [
  { files: SOURCE, rules: { 'imports/no-circle': 'error' } },
  zoning(SOURCE, [...ZONES, DEMO_ZONE]),
  zoning(DEMO_ENTRY_POINTS, ZONES),
  allowing(SOURCE, []),
  allowing(['shared/**', 'renderer/**'], [], [NODE_BAN]),
  allowing(['electron/core/process/**'], ['execa', 'childProcess']),
  allowing(['electron/core/store/**'], ['sqlite']),
  allowing(['electron/cli/open-window.ts'], ['childProcess']),
  allowing(['electron/main/**'], ['electron']),
  allowing(['electron/main/open-demo.ts'], ['childProcess']),
  allowing(RAW_IPC_USERS, ['electron', 'rawIpc']),
];
