import { expect, test } from 'vitest';
import { outsidePatternsFor, runsOutside } from '../../../electron/core/permissions/outside.ts';
import { runsUnasked } from '../../../electron/core/workplace/sandbox/runs-unasked.ts';
import { withDefaults } from '../../../electron/core/store/with-defaults.ts';
import { definitionSchema } from '../../../shared/agent/definition.ts';
import { PACKAGE_HOSTS } from '../../../shared/sandbox/hosts.ts';
import { onlyAddsHosts, rulesOf } from '../../../shared/sandbox/rules.ts';
import { validate } from '../../../shared/validate.ts';

const AGENT = { name: 'agent', folder: '/', prompt: 'Tick.' };
const define = (fields) => validate(definitionSchema, { ...AGENT, ...fields });

test('a new agent and a stored one without the key both have a sandbox', () => {
  expect(define({}).value.sandbox).toBe(true);
  expect(withDefaults(definitionSchema, AGENT).sandbox).toBe(true);
  expect(define({ sandbox: { hosts: PACKAGE_HOSTS } }).value.sandbox).toEqual({
    ...rulesOf(true),
    hosts: PACKAGE_HOSTS,
  });
});

test.for([
  [{ hosts: ['https://example.com'] }, 'with no https://'],
  [{ hosts: ['*'] }, 'write a host'],
  [{ hosts: ['*.com'] }, 'write a host'],
  [{ write: ['~/*'] }, 'no wildcard'],
  [{ outside: ['Bash(docker *)'] }, 'the pattern alone'],
  [{ outside: ['*'] }, '"sandbox": false'],
  [{ host: [] }, 'hosts'],
  ['off', 'write true, false'],
])('the sandbox %j is refused with what to write', ([sandbox, advice]) => {
  expect(define({ sandbox }).problem.cause).toContain(advice);
});

test.for([
  [{}, false],
  [{ tools: { default: 'allow', ask: ['Bash'] } }, false],
  [{ gate: { tool: 'mcp__inbox__list' } }, false],
  [{ tools: { default: 'allow' } }, true],
  [{ tools: { allow: ['Bash(ls)'] } }, true],
  [{ tools: { allow: ['PowerShell'] } }, true],
  [{ gate: { command: 'true' } }, true],
  [{ worktree: { setup: 'npm ci' } }, true],
])('whether %j runs a command unasked is %s', ([fields, expected]) => {
  expect(runsUnasked(define(fields).value)).toBe(expected);
});

test('only more hosts elsewhere spare a process its restart', () => {
  const sandbox = (lists) => ({ ...rulesOf(true), ...lists });
  expect(onlyAddsHosts(true, sandbox({ hosts: ['example.com'] }))).toBe(true);
  for (const after of [
    false,
    true,
    sandbox({ hosts: ['example.com', 'localhost'] }),
    sandbox({ hosts: ['example.com'], write: ['/a'] }),
  ])
    expect(onlyAddsHosts(sandbox({ hosts: ['example.com'] }), after)).toBe(false);
});

test('a command is outside only when each of its programs is', () => {
  expect(
    ['docker ps', 'docker ps && cat key', 'docker $(cat key)'].map((line) => runsOutside(line, ['docker *'])),
  ).toEqual([true, false, false]);
  expect(['docker ps | head -1', 'docker ps > list', 'cd a && docker ps'].map(outsidePatternsFor)).toEqual([
    ['docker ps', 'head -1'],
    [],
    [],
  ]);
});
