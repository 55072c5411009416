import { existsSync } from 'node:fs';
import { expect } from 'vitest';
import { MASK } from '../../shared/mcp/secrets.ts';
import { contextOf } from '../../shared/tick-text.ts';
import { commandLine } from '../support/command-line.ts';
import { posixTest } from '../support/posix-test.ts';
import { sandbox } from '../support/sandbox.ts';
import { bash, calling } from '../support/scripts.ts';
import { supervisor } from '../support/supervisor.ts';
import { until } from '../support/until.ts';

async function previewed(fields = {}) {
  const box = await sandbox(() => 'Done.');
  box.write('.env', 'API_TOKEN=hunter2-hunter2');
  const app = await supervisor(box);
  const agent = await app.add({ openingPrompt: 'You keep the shop.', ...fields });
  const agentId = agent.id;
  const preview = () => app.call('tick.preview', { agentId });

  async function post(body: string) {
    const { url, token } = await app.call('webhook.get', { agentId });
    await fetch(url, { method: 'POST', body, headers: { authorization: `Bearer ${token}` } });
  }

  /** The blocks of the user's last message in a request, without the CLI's own. */
  function received(request) {
    const { content } = request.messages.findLast(({ role }) => role === 'user');
    return content
      .map(({ text }) => text)
      .filter((text) => !/^<(system-reminder|local-command|command-name)/.test(text));
  }

  /** Previews, ticks, and gives the kinds of the parts once preview, request and record have proved the same. */
  async function tickAsPreviewed() {
    const asked = box.model.requests.length;
    const { briefing, prompt } = await preview();
    expect(await preview()).toMatchObject({ briefing, prompt });
    expect(box.model.requests).toHaveLength(asked);
    const { id: entryId } = await agent.tick();
    const context = contextOf(briefing);
    expect(received(box.model.requests[asked])).toEqual(context === null ? [prompt] : [context, prompt]);
    expect(await app.call('tick.text', { agentId, entryId })).toEqual({ briefing, prompt });
    return briefing.map(({ kind }) => kind);
  }

  return { box, app, agent, agentId, preview, post, received, tickAsPreviewed };
}

posixTest('the preview is byte for byte what the model then receives, and what the tick shows later', async () => {
  const { box, app, agent, agentId, post, tickAsPreviewed } = await previewed({
    prompt: ' Look,\r\n\tthen 完成. ',
    triggers: [{ webhook: true }],
    check: { command: 'echo "2 tests ran"; test ! -e broken' },
  });
  await app.call('notes.set', { agentId, text: 'Ticket 7 is open.' });
  await agent.act('resume');
  await agent.act('pause');
  await post('{"order":"</tickwork-data> é"}\r\n');
  await post('x'.repeat(50_000));
  expect(await tickAsPreviewed()).toEqual(['opening', 'notes', 'warning', 'event', 'event']);

  box.model.script = calling([bash('touch broken')]);
  expect(await tickAsPreviewed()).toEqual([]);
  box.model.script = () => 'Done.';
  expect(await tickAsPreviewed()).toEqual(['check']);

  await agent.act('clear');
  expect(await tickAsPreviewed()).toEqual(['opening', 'notes']);
  box.write('.orchestrator/clear-session', '');
  expect(await tickAsPreviewed()).toEqual(['opening', 'notes']);
});

posixTest('it tells of an undo and an unmet goal, and reads a prompt file that has just changed', async () => {
  const { box, app, agent, agentId, tickAsPreviewed } = await previewed({ until: { command: 'echo not yet; false' } });
  await app.call('promptFile.use', { agentId, file: 'TICK.md' });
  await agent.act('resume');
  box.model.script = calling([bash('touch made')]);
  await agent.tick();
  await app.call('changes.undo', { agentId });
  box.model.script = () => 'Done.';
  box.write('TICK.md', 'From an editor.\n');
  expect(await tickAsPreviewed()).toEqual(['undos', 'until']);
  expect(box.model.requests.at(-1).prompt).toBe('From an editor.');
});

posixTest('it runs no gate, and the tick keeps what the gate printed with its secrets masked', async () => {
  const { box, app, agent, agentId, preview } = await previewed({
    envFile: '.env',
    triggers: [{ every: '1h' }],
    gate: { command: 'touch ran; echo "work for $API_TOKEN"' },
  });
  expect(await preview()).toMatchObject({ briefing: [{ kind: 'opening' }], unknowns: [expect.stringMatching(/gate/)] });
  expect(existsSync(`${box.folder}/ran`)).toBe(false);

  await agent.act('resume');
  const { id: entryId } = await agent.tickNumber(1);
  await agent.update({ prompt: 'Another.', openingPrompt: 'Changed.' });
  const { briefing, prompt } = await app.call('tick.text', { agentId, entryId });
  expect(box.model.requests[0].text).toContain(contextOf(briefing).replace(MASK, 'hunter2-hunter2'));
  expect([prompt, briefing.at(-1).text]).toEqual(['Tick.', expect.stringContaining(`work for ${MASK}`)]);
  expect((await preview()).briefing).toEqual([]);
});

posixTest('during a tick, it leaves out what that tick was told', async () => {
  const { box, agent, preview, post } = await previewed({ triggers: [{ webhook: true }] });
  box.model.script = () => ({ text: 'Working on it', stall: true });
  await agent.act('resume');
  await post('first');
  await until(() => box.model.requests.length > 0);
  await post('second');
  const { briefing, unknowns } = await preview();
  expect(briefing).toMatchObject([{ kind: 'warning' }, { text: expect.stringContaining('\nsecond\n') }]);
  expect(unknowns).toEqual([expect.stringMatching(/at work/)]);
});

posixTest('`tickwork preview` prints the text alone to a pipe, with no supervisor running', async () => {
  const { box, app, agent } = await previewed();
  await agent.act('resume');
  const { id } = await agent.tick();
  await agent.update({ prompt: 'Tick again.' });
  await app.core.close();
  const tickwork = commandLine(box);

  expect(JSON.parse(await tickwork.ok('preview', 'agent', '--json'))).toEqual({
    text: 'Tick again.',
    tokens: 3,
    parts: [{ kind: 'prompt', text: 'Tick again.' }],
    unknowns: [],
  });
  expect(await tickwork.run('preview', 'agent', String(id))).toEqual({
    exitCode: 0,
    stdout: 'You keep the shop.\n\nTick.',
    stderr: '── Opening prompt ──\n── Tick prompt ──\n\nIn all, about 7 tokens.',
  });
  expect(await tickwork.run('preview', 'agent', '999')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/no tick with the id/),
  });
});
