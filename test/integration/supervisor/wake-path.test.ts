import { ChildProcess } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ClaudeChild } from '../../../electron/core/drivers/claude/claude-child.ts';
import { StandbyShell } from '../../../electron/core/process/standby-shell.ts';
import { Database } from '../../../electron/core/store/database.ts';
import { commitAll, git } from '../../support/git.ts';
import { posixTest } from '../../support/posix-test.ts';
import { freePort, serveEverything } from '../../support/reference-servers.ts';
import { sandbox } from '../../support/sandbox.ts';
import { supervisor } from '../../support/supervisor.ts';
import { until } from '../../support/until.ts';
import { deliver } from '../../support/webhook.ts';
import { tracedServer } from '../scope/scoped-agent.ts';

/** A server's status is good for this long, and a snapshot looks twice at a file that is younger. */
const REST_MS = 2100;

/** All that costs a round trip, a commit or a process, in order, in the tick that a webhook brings after a rest. */
async function stepsOfWake(box, mcpServers, duringRest = () => undefined) {
  box.write('.mcp.json', { mcpServers });
  git(box.folder, 'init');
  commitAll(box.folder);
  const app = await supervisor(box);
  const agent = await app.start({ triggers: [{ webhook: true }], sandbox: true });
  const webhook = await app.call('webhook.get', { agentId: agent.id });
  await agent.tick();
  duringRest();
  await delay(REST_MS);

  const steps = [];
  const note = (owner, method, name: (...args) => string) => {
    const original = owner[method];
    const spy = vi.spyOn(owner, method).mockImplementation(function (...args) {
      steps.push(name(...args));
      return original.apply(this, args);
    });
    onTestFinished(() => spy.mockRestore());
  };
  note(ClaudeChild.prototype, 'send', () => 'prompt');
  note(ClaudeChild.prototype, 'readServers', () => 'server check');
  note(Database.prototype, 'transaction', () => 'commit');
  note(ChildProcess.prototype, 'spawn', () => 'process');
  note(StandbyShell.prototype, 'run', () => 'process');
  await deliver(webhook, '{}');
  expect((await agent.tickNumber(2)).outcome).toBe('idle');
  return { agent, steps, beforePrompt: steps.slice(0, steps.indexOf('prompt')) };
}

// Windows shows no environment of another process, so there no server's process is watched.
posixTest('a wake waits for two commits alone, and a tick that changes nothing starts four processes', async () => {
  const box = await sandbox();
  const server = tracedServer(box, 'a');
  const { agent, steps, beforePrompt } = await stepsOfWake(box, { s: server.entry }, server.addTool);
  expect(beforePrompt).toEqual(['commit', 'commit']);
  expect(steps.filter((step) => step === 'process')).toHaveLength(4);
  await until(async () => (await agent.notes()).includes('The server s has new tools: added_later'));
  expect(steps.filter((step) => step === 'server check')).toHaveLength(1);
});

test('a wake waits for the check of a remote server, which only the child can see', async () => {
  const { url } = await serveEverything('streamableHttp', await freePort());
  const { beforePrompt } = await stepsOfWake(await sandbox(), { remote: { type: 'http', url } });
  expect(beforePrompt).toContain('server check');
});
