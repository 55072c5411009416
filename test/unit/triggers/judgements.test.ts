import { describe, expect, test } from 'vitest';
import { suggestGate } from '../../../electron/core/gates/suggestion.ts';
import { suspicionOf } from '../../../electron/core/triggers/watch/self-trigger.ts';
import { agentFileSchema } from '../../../shared/agent/definition.ts';
import { checkAfterCycle } from '../../../shared/triggers/after-cycle.ts';
import { validate } from '../../../shared/validate.ts';

const call = (tool, input, text = '[]') => [
  { type: 'tool-call', id: tool, tool, input, at: 1000 },
  { type: 'tool-result', id: tool, isError: false, text, at: 2000 },
];

describe('an "after" trigger', () => {
  const agent = (name, ...leaders) => ({ name, triggers: leaders.map((after) => ({ after })) });

  test('is refused when it closes a cycle, which the message spells out', () => {
    const { problem } = checkAfterCycle(agent('a', 'x', 'b'), [agent('b', 'c'), agent('c', 'a')]);
    expect(problem.cause).toContain('"a" after "b" after "c" after "a"');
    expect(checkAfterCycle(agent('a', 'a'), []).ok).toBe(false);
  });

  test('may reach one agent by two routes', () => {
    expect(checkAfterCycle(agent('a', 'b', 'c'), [agent('b', 'd'), agent('c', 'd')]).ok).toBe(true);
  });
});

describe('a gate is suggested', () => {
  const idle = (...calls) => ({ costUsd: 0.25, events: calls.flat() });
  const list = call('mcp__inbox__list', { box: 'in' });

  test('for the one call that the latest idle ticks made, with what they cost', () => {
    const ticks = [idle(list), idle(list), idle(call('ToolSearch', {}), list), idle(), idle(list)];
    const gate = { tool: 'mcp__inbox__list', arguments: { box: 'in' } };
    expect(suggestGate(ticks)).toEqual({ gate, idleTicks: 3, savedUsd: 0.75 });
  });

  test('as "changed" for a steady result that is not empty, and for a command', () => {
    const steady = [1, 2, 3].map(() => idle(call('mcp__inbox__list', {}, 'No mail')));
    const commands = ['a', 'b', 'c'].map((description) => idle(call('Bash', { command: 'ls', description })));
    expect(suggestGate(steady).gate.changed).toBe(true);
    expect(suggestGate(commands, 'linux').gate).toEqual({ command: 'ls', changed: true });
    expect(suggestGate(commands, 'win32')).toBeNull();
  });

  test.each([
    ['two ticks', [idle(list), idle(list)]],
    ['ticks with a second call', Array(3).fill(idle(list, call('mcp__queue__list', {})))],
    ['results that differ', ['a', 'b', 'c'].map((text) => idle(call('mcp__inbox__list', {}, text)))],
    ['a tool that no gate can call', Array(3).fill(idle(call('Read', { file_path: 'a' })))],
  ])('never after %s', (_, ticks) => {
    expect(suggestGate(ticks)).toBeNull();
  });
});

describe('an agent is suspected of waking itself', () => {
  const during = (path) => ({ path, changedAt: 1500 });
  const events = call('Bash', { command: 'make out.txt' });

  test('more for a file that it named or that woke it than for one that only changed while its tool ran', () => {
    const [named, again, timed] = ['q/out.txt', 'q/log', 'q/other'].map((path) =>
      suspicionOf([during(path)], { events, wokenBy: ['q/log'] }),
    );
    expect([named, again, timed]).toEqual([4, 4, 1]);
  });

  test('only a little when a person saves the same file during each long command', () => {
    const [started, ended] = call('Bash', { command: 'npm test' });
    expect(suspicionOf([during('a.ts')], { events: [started, { ...ended, at: 30_000 }], wokenBy: ['a.ts'] })).toBe(1);
  });

  test('not when one file came while none of its tools ran, or only a reading one', () => {
    expect(suspicionOf([during('out.txt'), { path: 'new', changedAt: 5000 }], { events, wokenBy: [] })).toBe(0);
    expect(suspicionOf([during('log')], { events: call('Read', { file_path: 'log' }), wokenBy: ['log'] })).toBe(0);
  });
});

test.each([
  [{ triggers: [{ watch: ['!dist'] }] }, /watch.*names no files/],
  [{ triggers: [{ watch: ['queue\new'] }] }, /watch.*control character/],
  [{ gate: { tool: 'list_dms' } }, /gate.*full name/],
  [{ gate: { tool: 'mcp__tickwork__task_done' } }, /gate.*full name/],
])('%j could never work, and is refused with the reason', (fields, reason) => {
  expect(validate(agentFileSchema, { prompt: 'Tick.', ...fields }).problem.cause).toMatch(reason);
});
