// A program that runs one command inside its walls. The runtime keeps its rules, its proxy and its working folder for a
// whole process, so each command has a process of its own. Import this only with `import()`, which keeps it a file of
// its own in the bundle.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, globSync } from 'node:fs';
import { createRequire } from 'node:module';
import { constants, homedir } from 'node:os';
import path from 'node:path';
import type { SandboxRuntimeConfig } from '@anthropic-ai/sandbox-runtime';
import type { Walls } from '../../../shared/sandbox/walls.ts';

/** The program's one argument, as JSON. Every process can see it, so it holds no value of a variable. */
export interface ConfineJob {
  /** For the system's shell. */
  line: string;
  walls: Walls;
  /** Absolute, so that no folder on the agent's PATH can supply them. Only Linux needs them. */
  programs: { bwrapPath?: string; socatPath?: string };
  /** Gets one `ConfineReport` for each line. */
  reportFile: string;
}

export type ConfineReport = { started: true } | { refusedHost: string } | { failure: string };

export const CONFINE_SCRIPT = import.meta.filename;
/** The variables that would change how Node runs travel under this prefix, and the command gets them back. */
export const SET_ASIDE = 'TICKWORK_ASIDE_';
const SHELL = '/bin/sh';

if (process.argv[1] === CONFINE_SCRIPT) void main(JSON.parse(process.argv[2] ?? '') as ConfineJob);

async function main(job: ConfineJob): Promise<void> {
  const report = (news: ConfineReport): void => appendFileSync(job.reportFile, `${JSON.stringify(news)}\n`);
  try {
    process.exit(await run(job, report));
  } catch (error) {
    report({ failure: error instanceof Error ? error.message : String(error) });
    process.exit(1);
  }
}

async function run(job: ConfineJob, report: (news: ConfineReport) => void): Promise<number> {
  const { SandboxManager } = await import('@anthropic-ai/sandbox-runtime');
  await SandboxManager.initialize(configuration(job), ({ host, port }) => {
    report({ refusedHost: `${host.includes(':') ? `[${host}]` : host}:${String(port)}` });
    return Promise.resolve(false);
  });
  // Without its filter the runtime would carry on, and leave every Unix socket open.
  const lack = SandboxManager.checkDependencies().warnings.find((warning) => warning.includes('seccomp'));
  if (lack !== undefined) throw new Error(lack);

  const wrapped = await SandboxManager.wrapWithSandbox(job.line, SHELL);
  report({ started: true });
  const child = spawn(SHELL, ['-c', wrapped], { stdio: 'inherit', env: commandEnvironment() });
  const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
  return code ?? 128 + constants.signals[signal];
}

function configuration(job: ConfineJob): SandboxRuntimeConfig {
  const { writable, locked, hidden, readable, hosts } = job.walls;
  // The runtime opens these to every command by itself.
  const shared = ['/tmp/claude', '/private/tmp/claude', path.join(homedir(), '.npm/_logs')];
  // It needs a placeholder for each of these, and can make none once the folder around them is read-only.
  const guardedAnyway = ['.claude/commands', '.claude/agents'];
  const nested = globSync(['{*,*/*}/.git/{hooks,config}', '{*,*/*}/{.mcp.json,.claude}'], {
    exclude: (name) => path.basename(name) === 'node_modules',
  });
  const literal = (paths: string[]): { path: string; literal: true }[] =>
    paths.map((each) => ({ path: path.resolve(each), literal: true }));
  // The runtime's code is bundled, and its helper programs are not. The system cannot start one from inside an asar.
  const manifest = createRequire(import.meta.url).resolve('@anthropic-ai/sandbox-runtime/package.json');
  const vendor = path.join(path.dirname(manifest).replace(/\.asar(?=\/)/, '.asar.unpacked'), 'vendor');
  return {
    ...job.programs,
    network: { allowedDomains: hosts, deniedDomains: [] },
    filesystem: {
      allowWrite: literal(writable),
      denyWrite: literal([...guardedAnyway, ...locked, ...nested, ...shared]),
      denyRead: literal(hidden),
      allowRead: literal(readable),
    },
    // It would need ripgrep only to find what `nested` holds.
    ripgrep: { command: 'true' },
    seccomp: { applyPath: path.join(vendor, 'seccomp', process.arch, 'apply-seccomp') },
    javaAgentJarPath: path.join(vendor, 'java-proxy-agent/srt-proxy-agent.jar'),
  };
}

function commandEnvironment(): NodeJS.ProcessEnv {
  const entries = Object.entries(process.env).filter(
    ([name]) => !['ELECTRON_RUN_AS_NODE', 'PATH', 'TMPDIR'].includes(name),
  );
  return Object.fromEntries(
    entries.map(([name, value]) => [name.startsWith(SET_ASIDE) ? name.slice(SET_ASIDE.length) : name, value]),
  );
}
