import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import which from 'which';
import { isolatedEnvironment, type Isolation } from '../../electron/core/drivers/claude/isolated-environment.ts';
import { inboxServerEntry, openInbox } from '../../electron/demo/inbox.ts';
import { type Script, startScriptedModel } from '../../electron/demo/scripted-model.ts';
import { findRuntime } from '../../scripts/lib/runtime.js';
import { claudeUnderTest } from './claude-under-test.ts';
import { writeSleepStandIns } from './sleep-stand-ins.ts';

export type Sandbox = Awaited<ReturnType<typeof createSandbox>>;

type SandboxOptions = Pick<Isolation, 'payer'> & { keepRequests?: boolean };

/** All that a test needs to run the real CLI, in one temporary folder. The caller calls `dispose`. */
export async function createSandbox(script: Script = () => 'Done.', { payer, keepRequests }: SandboxOptions = {}) {
  const claude = claudeUnderTest().path;
  const root = realpathSync.native(mkdtempSync(path.join(tmpdir(), 'tickwork-test-')));
  const home = path.join(root, 'home');
  const dataFolder = path.join(root, 'data');
  const folder = path.join(root, 'agent');
  mkdirSync(home);
  mkdirSync(folder);
  const sleepStandIns = writeSleepStandIns(root);

  const model = await startScriptedModel(script, { keepRequests });
  const isolated = isolatedEnvironment({ home, modelUrl: model.url, payer });
  const env: Record<string, string> = {
    ...isolated,
    // The system's Node is there for MCP servers that are started with `node`, and git for worktrees.
    PATH: [sleepStandIns.folder, isolated.PATH, ...['node', 'git'].map((name) => path.dirname(which.sync(name)))].join(
      path.delimiter,
    ),
    TICKWORK_HOME: dataFolder,
    TICKWORK_CLAUDE: claude,
  };

  /** Writes text, or anything else as JSON, at a path relative to the agent's folder. Returns the full path. */
  function write(file: string, content: unknown) {
    const target = path.resolve(folder, file);
    mkdirSync(path.dirname(target), { recursive: true });
    writeFileSync(target, typeof content === 'string' ? content : JSON.stringify(content, null, 2));
    return target;
  }

  /** Gives an agent's folder a `.mcp.json` with the real inbox server, under the name `inbox`. */
  function addInbox(agentFolder = folder) {
    const inbox = openInbox(mkdtempSync(path.join(root, 'inbox-')));
    const entry = inboxServerEntry(inbox, findRuntime().executable);
    write(path.join(agentFolder, '.mcp.json'), { mcpServers: { inbox: entry } });
    return { ...inbox, entry };
  }

  async function dispose() {
    await model.close();
    await rm(root, { recursive: true, force: true, maxRetries: 5 });
  }

  return { root, home, dataFolder, folder, claude, model, env, sleepStandIns, write, addInbox, dispose };
}
