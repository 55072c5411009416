// The linter's rules about which file imports which. Our imports spell out their file, so no resolver is needed.
import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { parseSync, Visitor } from 'vite';

const IMPORTS = [
  'ImportDeclaration',
  'ExportAllDeclaration',
  'ExportNamedDeclaration',
  'ImportExpression',
  'TSImportType',
];

/** By file. An editor keeps the linter running, so each list carries the time of the text that it was read from. */
const importLists = new Map();

/** A zone forbids the files in `target` to import those in `from`, but for `except`, which is relative to `from`. */
const noRestrictedPaths = {
  meta: { schema: [{ type: 'array' }] },
  create({ cwd, filename, options: [zones], report }) {
    const isInAny = (file, places) => [places].flat().some((place) => isIn(file, path.join(cwd, place)));
    const ownZones = zones.filter(({ target }) => isInAny(filename, target));
    return onEachImport(filename, (node, imported) => {
      for (const { from, except = [], message } of ownZones) {
        const exceptions = except.map((folder) => `${from}/${folder}`);
        if (isInAny(imported, from) && !isInAny(imported, exceptions)) report({ node, message });
      }
    });
  },
};

const noCircle = {
  meta: { schema: [] },
  create({ cwd, filename, report }) {
    const visited = new Set();
    return onEachImport(filename, (node, imported) => {
      const way = findWay(imported, filename, visited);
      if (way === null) return;
      const names = [filename, ...way].map((file) => path.relative(cwd, file).replaceAll(path.sep, '/'));
      report({ node, message: `These import each other in a circle: ${names.join(' → ')}` });
    });
  },
};

export default {
  meta: { name: 'imports' },
  rules: { 'no-restricted-paths': noRestrictedPaths, 'no-circle': noCircle },
};

function onEachImport(importer, visit) {
  const onNode = ({ source }) => {
    if (source?.value?.startsWith('.')) visit(source, path.resolve(path.dirname(importer), source.value));
  };
  return Object.fromEntries(IMPORTS.map((type) => [type, onNode]));
}

/** The files that imports lead through from `file` to `goal`, both included, or null. */
function findWay(file, goal, visited) {
  if (file === goal) return [goal];
  if (visited.has(file)) return null;
  visited.add(file);
  for (const imported of importsOf(file)) {
    const rest = findWay(imported, goal, visited);
    if (rest !== null) return [file, ...rest];
  }
  return null;
}

function importsOf(file) {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) return [];
  if (importLists.get(file)?.mtimeMs !== stats.mtimeMs) {
    const files = [];
    const { program } = parseSync(file, readFileSync(file, 'utf8'));
    new Visitor(onEachImport(file, (_node, imported) => files.push(imported))).visit(program);
    importLists.set(file, { mtimeMs: stats.mtimeMs, files });
  }
  return importLists.get(file).files;
}

function isIn(file, fileOrFolder) {
  return file === fileOrFolder || file.startsWith(fileOrFolder + path.sep);
}
