import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { HOOKS } from '../../../electron/core/drivers/claude/callbacks.ts';
import { isolatedEnvironment } from '../../../electron/core/drivers/claude/isolated-environment.ts';
import { splitLines } from '../../../electron/core/drivers/claude/lines.ts';
import type { Sandbox } from '../../support/create-sandbox.ts';
import { EVERYTHING, filesystemServer } from '../../support/reference-servers.ts';
import { writeProject } from './project.ts';

const STREAM = '--print --verbose --input-format stream-json --output-format stream-json --include-partial-messages';
const CONFINED = ['--settings', JSON.stringify({ sandbox: { enabled: true, failIfUnavailable: true } })];
const NOBODY = 65534;

export const twoServers = (folder) => ({ everything: EVERYTHING, files: filesystemServer(folder) });

function allowing(id) {
  const response = { hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'allow' } };
  return { type: 'control_response', response: { subtype: 'success', request_id: id, response } };
}

/** The baselines: `claude` with permissions skipped, the same two servers and a like folder, and no Tickwork. */
export function bareClaude(box: Sandbox) {
  const home = mkdtempSync(join(tmpdir(), 'tickwork-bare-'));
  // The CLI does not skip permissions for root, so the baseline runs as an ordinary user there.
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  const folder = join(home, 'work');
  writeProject(folder);
  if (user.uid) execFileSync('chown', ['-R', `${NOBODY}:${NOBODY}`, home]);
  const options = { cwd: folder, env: isolatedEnvironment({ home, modelUrl: box.model.url }), ...user };
  const flags = [
    '--dangerously-skip-permissions',
    '--strict-mcp-config',
    '--mcp-config',
    JSON.stringify({ mcpServers: twoServers(folder) }),
  ];

  /** One turn of the shell loop. */
  async function cold(prompt) {
    const [code] = await once(spawn(box.claude, ['-p', prompt, ...flags], { ...options, stdio: 'ignore' }), 'exit');
    if (code !== 0) throw new Error(`A cold claude exited with ${code}.`);
  }

  /** Resolves once its servers are connected. With `asks` it asks before each call, and is allowed at once. */
  async function warm({ asks = false, confined = false } = {}) {
    const child = spawn(box.claude, [...STREAM.split(' '), ...flags, ...(confined ? CONFINED : [])], {
      ...options,
      stdio: ['pipe', 'pipe', 'inherit'],
    });
    const exited = once(child, 'exit');
    let onLine = (_text) => undefined;
    child.stdout.on('data', splitLines({ line: (text) => onLine(text), tooLong: () => undefined }).write);

    const write = (message) => child.stdin.write(`${JSON.stringify(message)}\n`);

    /** The lines up to the first of this type. */
    const exchange = (message, type) =>
      new Promise<string[]>((resolve) => {
        const lines = [];
        onLine = (text) => {
          lines.push(text);
          const line = JSON.parse(text);
          if (line.type === type) resolve([...lines]);
          if (line.request?.subtype === 'hook_callback') write(allowing(line.request_id));
        };
        write(message);
      });
    const request = async (subtype, more = {}) =>
      JSON.parse(
        (
          await exchange(
            { type: 'control_request', request_id: subtype, request: { subtype, ...more } },
            'control_response',
          )
        ).at(-1),
      );

    await request('initialize', asks ? { hooks: { PreToolUse: HOOKS.PreToolUse } } : {});
    for (;;) {
      const statuses = (await request('mcp_status')).response.response.mcpServers.map(({ status }) => status);
      if (statuses.includes('failed')) throw new Error('A server of the baseline did not start.');
      if (statuses.join() === 'connected,connected') break;
      await new Promise((resolve) => setTimeout(resolve, 10));
    }
    return {
      turn: (content) => exchange({ type: 'user', message: { role: 'user', content } }, 'result'),
      end: () => (child.kill(), exited),
    };
  }

  return {
    cold,
    warm,
    dispose: () => {
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
