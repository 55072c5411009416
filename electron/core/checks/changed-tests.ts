import { isAbsolute, posix, relative } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { ChangedPath } from './files.ts';
import { packageScripts } from './package-scripts.ts';

/** What a command runs: the files, and the lines of `package.json` that lead to them. */
export interface Scripts {
  paths: string[];
  packageLines: string[];
}

const TEST_PATHS = [
  /(^|\/)(tests?|specs?|e2e|testdata|__tests__|__snapshots__)\//i,
  /(^|\/)(tests?|test[_-][^/]+|[^/]+[._-](tests?|spec)|conftest)\.\w+$/i,
  /\w(Tests?|Spec)\.\w+$/,
  /(^|\/)((jest|vitest|playwright|karma)\.conf(ig)?\.\w+|\.mocharc\.\w+|pytest\.ini|tox\.ini|phpunit\.xml)$/,
];
const INTERPRETER = /^(\.|source|(ba|z|da)?sh|node|tsx|deno|bun|python[\d.]*|ruby|perl|php|pwsh)$/;
const PACKAGE_MANAGER = /^(npm|pnpm|yarn|bun)$/;
const TASK_FILES: Partial<Record<string, string[]>> = {
  make: ['Makefile', 'makefile', 'GNUmakefile'],
  just: ['justfile', 'Justfile'],
};
const MAX_NAMED = 50;

export function scriptsOf(command: string, folder: string): Scripts {
  const inPackage = packageScripts(folder);
  const lines = new Set([command]);
  const paths: string[] = [];
  // A set's iterator also visits what is added on the way.
  for (const line of lines) {
    for (const [program = '', ...args] of commandsIn(line)) {
      const operands = args.filter((word) => !word.startsWith('-') && word !== 'run');
      const [operand = ''] = operands;
      paths.push(
        program,
        ...(TASK_FILES[program] ?? []),
        ...(INTERPRETER.test(posix.basename(program)) ? [operand] : []),
      );
      if (!PACKAGE_MANAGER.test(program)) continue;
      for (const name of [`pre${operand}`, operand, `post${operand}`]) {
        const script = Object.hasOwn(inPackage, name) ? inPackage[name] : undefined;
        if (script !== undefined) lines.add(script);
      }
    }
  }
  const inFolder = (path: string): string => posix.normalize(isAbsolute(path) ? relative(folder, path) : path);
  return { paths: paths.map(inFolder), packageLines: [...lines].slice(1) };
}

/** The files among these whose change could be all that made a command pass. A new test cannot. */
export function changedTests(files: ChangedPath[], before: Scripts, after: Scripts): string[] {
  const isTest = (path: string): boolean => before.paths.includes(path) || TEST_PATHS.some((test) => test.test(path));
  const tests = files.filter(({ path, existedBefore }) => existedBefore && isTest(path)).map(({ path }) => path);
  const isRedefined = before.packageLines.length > 0 && !isDeepStrictEqual(before.packageLines, after.packageLines);
  return [...(isRedefined ? ['package.json'] : []), ...tests].slice(0, MAX_NAMED);
}

/** Each as its words, from the program on. */
function commandsIn(line: string): string[][] {
  return line.split(/[;&|(){}\n]+/).map((command) => {
    const words = (command.match(/"[^"]*"|'[^']*'|\S+/g) ?? []).map((word) => word.replaceAll(/^["']|["']$/g, ''));
    return words.slice(
      Math.max(
        0,
        words.findIndex((word) => !/^(\w+=|(!|env|exec|time|npx)$)/.test(word)),
      ),
    );
  });
}
