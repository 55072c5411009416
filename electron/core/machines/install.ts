import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { MINUTE_MS } from '../../../shared/duration.ts';
import type { Way } from '../../../shared/machines.ts';
import { fail, ok, type Result } from '../../../shared/problem.ts';
import { BUNDLE_FOLDER, thisRelease } from '../app/release.ts';
import { ENDS_IN_ATTACH, explainEnd, lastWords, openShell } from './ways.ts';

export interface Target {
  name: string;
  way: Way;
  env: Record<string, string>;
}

export interface Survey {
  /** As Node names it: `linux x64`. */
  system: string;
}

type PackedFile = [name: string, base64: string, mode: number];

const PLAIN = 0o644;
/** By name, since neither Windows nor an asar keeps a file's mode. */
const PROGRAMS = ['apply-seccomp', 'spawn-helper'];
const SCRIPT_MS = 5 * MINUTE_MS;
const MAX_OUTPUT_LENGTH = 100_000;

/** A version manager puts Node on the PATH only in a profile. */
const FIND_NODE = `
node=$(command -v node)
for flags in -lc -ic; do
  found=$("\${SHELL:-sh}" $flags 'echo; command -v node' </dev/null 2>/dev/null | grep '^/.*/node$' | tail -n 1)
  if [ -n "$found" ] && ! "\${node:-false}" -e 'new (require("node:sqlite").DatabaseSync)(":memory:")' </dev/null >/dev/null 2>&1
  then node=$found; fi
done`;

const SURVEY = `${FIND_NODE}
echo; echo "tickwork-node=$("\${node:-true}" -p '[process.versions.node, process.platform, process.arch].join(" ")' </dev/null)"`;

/** For the machine's Node, after a line that sets `files`. Each version takes the same path, which a service names. */
const UNPACK = String.raw`
const fs = require('fs'), path = require('path'), home = require('os').homedir();
const folder = path.join(home, '.local/lib/tickwork'), fresh = folder + '.new';
fs.rmSync(fresh, { recursive: true, force: true });
for (const [name, base64, mode] of JSON.parse(require('zlib').gunzipSync(Buffer.from(files, 'base64')))) {
  fs.mkdirSync(path.dirname(path.join(fresh, name)), { recursive: true });
  fs.writeFileSync(path.join(fresh, name), Buffer.from(base64, 'base64'), { mode });
}
fs.rmSync(folder, { recursive: true, force: true });
fs.renameSync(fresh, folder);
const quote = (word) => "'" + word.replaceAll("'", "'\\''") + "'";
const words = [process.execPath, '--disable-warning=ExperimentalWarning', path.join(folder, 'dist/electron/cli.js')];
const command = path.join(home, '.local/bin/tickwork');
fs.mkdirSync(path.dirname(command), { recursive: true });
fs.writeFileSync(command + '.new', '#!/bin/sh\nexec ' + words.map(quote).join(' ') + ' "$@"\n', { mode: 0o755 });
fs.renameSync(command + '.new', command);
require('child_process').execFileSync(command, ['attach', '--restart'], { stdio: ['ignore', 'ignore', 'inherit'] });
console.log('\ntickwork-installed=' + command);`;

/** Fails unless the machine has a Node that can run Tickwork. */
export async function surveyMachine(target: Target): Promise<Result<Survey>> {
  const told = await runScript(target, SURVEY, 'tickwork-node');
  if (!told.ok) return told;
  const [, version, system = ''] = /^(\d+\.\d+\.\d+) (\w+ \w+)$/.exec(told.value) ?? [];
  if (version !== undefined && runsCore(version)) return ok({ system });
  const cause = `${target.name} has ${version === undefined ? 'no Node' : `Node ${version}`}, and no Tickwork that fits.`;
  return fail('no-node', cause, 'Install Node 22.20, 24.7 or later there, and `claude`. Then add it again.');
}

/** Puts this very build in the machine's ~/.local, and restarts a supervisor there. Answers the way that reaches it. */
export async function installOn(target: Target, { system }: Survey): Promise<Result<Way>> {
  const { version } = thisRelease();
  const manifest = Buffer.from(JSON.stringify({ name: 'tickwork', version, type: 'module' })).toString('base64');
  const files = [
    ['package.json', manifest, PLAIN],
    ...filesIn(BUNDLE_FOLDER, 'dist/electron'),
    ...terminalFiles(system),
    ...sandboxFiles(system),
  ];
  const packed = gzipSync(JSON.stringify(files)).toString('base64');
  const program = `const files = '${packed}';${UNPACK}`;
  const told = await runScript(target, `${FIND_NODE}\n"$node" - <<'END'\n${program}\nEND`, 'tickwork-installed');
  if (!told.ok) return told;
  const { way } = target;
  // The machine chose this path, and it goes into a command for this computer's shell.
  if ('ssh' in way || !/^\/[\w./-]+\/tickwork$/.test(told.value)) return ok(way);
  return ok({ command: way.command.replace(ENDS_IN_ATTACH, `${told.value} attach`) });
}

/** As scripts/lib/node-version.js, which must run before anything is built. */
export function runsCore(nodeVersion: string): boolean {
  const [major = 0, minor = 0] = nodeVersion.split('.').map(Number);
  return major > 24 || (major === 24 && minor >= 7) || (major === 22 && minor >= 20);
}

/** Answers what the script printed after `KEY=`. */
async function runScript({ name, way, env }: Target, script: string, key: string): Promise<Result<string>> {
  const line = openShell(way, env);
  if (!line) {
    const cause = `${name} has no Tickwork that fits, and its command does not end in \`tickwork attach\`.`;
    return fail('cannot-install', cause, 'End the command so, or install this version there yourself.');
  }
  let output = '';
  line.output.setEncoding('utf8').on('data', (text: string) => (output = (output + text).slice(-MAX_OUTPUT_LENGTH)));
  line.input.end(`${script}\n`);
  const timer = setTimeout(line.cut, SCRIPT_MS);
  const end = await line.ended.finally(() => clearTimeout(timer));
  const told = new RegExp(`^${key}=(.*)$`, 'm').exec(output)?.[1];
  if (told !== undefined) return ok(told);
  const problem = explainEnd(name, way, end);
  if (['host-key', 'ssh-login'].includes(problem.code)) return { ok: false, problem };
  const cause = `Tickwork cannot be installed on ${name}${lastWords(end.complaint)}.`;
  return fail('cannot-install', cause, 'It needs `sh` and room in ~/.local there.');
}

/** The one native module, which only taking over needs. It comes built for macOS, and otherwise for this system. */
function terminalFiles(system: string): PackedFile[] {
  const isAlike = system === `${process.platform} ${process.arch}`;
  const built = [`prebuilds/${system.replace(' ', '-')}`, ...(isAlike ? ['build/Release/pty.node'] : [])];
  return packageFiles('node-pty', ['lib', ...built]);
}

/** The sandbox's helper programs, which are not in the bundle. */
function sandboxFiles(system: string): PackedFile[] {
  const helpers = [`vendor/seccomp/${system.replace(/^\w+ /, '')}`, 'vendor/java-proxy-agent/srt-proxy-agent.jar'];
  return packageFiles('@anthropic-ai/sandbox-runtime', helpers);
}

function packageFiles(name: string, parts: string[]): PackedFile[] {
  const folder = createRequire(import.meta.url)
    .resolve.paths(name)
    ?.map((modules) => path.join(modules, name))
    .find(existsSync);
  if (folder === undefined) return [];
  return ['package.json', 'LICENSE', ...parts].flatMap((part) =>
    filesIn(path.join(folder, part), `node_modules/${name}/${part}`),
  );
}

function filesIn(source: string, name: string): PackedFile[] {
  if (!existsSync(source)) return [];
  const mode = PROGRAMS.includes(path.basename(name)) ? 0o755 : PLAIN;
  if (statSync(source).isFile()) return [[name, readFileSync(source, 'base64'), mode]];
  return readdirSync(source).flatMap((entry) => filesIn(path.join(source, entry), `${name}/${entry}`));
}
