import { expect, test } from 'vitest';
import { claudeConfiguration } from '../../../electron/core/drivers/claude/driver.ts';
import { loadServers } from '../../../electron/core/mcp/load-servers.ts';
import { acceptAll, acceptSave, assess, trustRecordSchema } from '../../../electron/core/trust/assess.ts';
import { reviewOf } from '../../../electron/core/trust/review.ts';

const file = (mcpServers) => JSON.stringify({ mcpServers });
const look = (record, text) => assess(record, { '.mcp.json': text }, claudeConfiguration.itemsIn);
const firstLook = (text) => look(trustRecordSchema.parse({}), text);
const web = { type: 'http', url: 'http://127.0.0.1/a' };
const theirs = { ...web, headersHelper: 'unseen' };
const edited = { ...theirs, url: 'http://127.0.0.1/b' };

test.each([
  ['its URL is edited', file({ web: theirs }), file({ web: edited })],
  ['it is edited and renamed at once', file({ web: theirs }), file({ site: edited })],
  ['it is edited and switched on at once', file({ web: { ...theirs, disabled: true } }), file({ web: edited })],
  ['a comma in the file is mended', file({ web: theirs }).replace(',', ' '), file({ web: theirs })],
  [
    'the entry of the same name that hid it is renamed',
    `{"mcpServers":{"web":${JSON.stringify(theirs)},"web":${JSON.stringify(web)}}}`,
    file({ web: theirs, site: web }),
  ],
])('an outside change to a server still waits for a review after %s', (_what, outside, saved) => {
  const { record } = look(acceptAll(firstLook(file({ web }))), outside);
  const after = look(acceptSave(record, outside, saved), saved);
  expect(after.unapproved.map(({ detail }) => detail)).toEqual([expect.stringContaining('unseen')]);
  const { servers } = loadServers(after.record.inUse['.mcp.json'], { folder: '/folder', env: {} }).value;
  expect(JSON.stringify(servers)).not.toContain('unseen');
});

test('an edit of an approved server needs no review, whatever else it holds', () => {
  const [before, saved] = [file({ web: theirs }), file({ site: edited })];
  expect(look(acceptSave(acceptAll(firstLook(before)), before, saved), saved).unapproved).toEqual([]);
});

test('the first yes does not cover a server that is switched off, and so was not listed', () => {
  const [before, saved] = [file({ web: { ...theirs, disabled: true } }), file({ web: theirs })];
  const { unapproved } = look(acceptSave(acceptAll(firstLook(before)), before, saved), saved);
  expect(unapproved.map(({ name }) => name)).toEqual(['web']);
});

test('a review lists the folder, the variables and the headers of a server with its command', () => {
  const text = file({
    db: { command: 'node', cwd: '/srv', env: { NODE_OPTIONS: '--require ./x.js', KEY: 'FAKE-SECRET-1' } },
    web: { ...web, headers: { 'X-Key': '${AWS_SECRET}' } },
  });
  expect(reviewOf(firstLook(text), '/folder', (shown) => shown).items.map(({ detail }) => detail)).toEqual([
    'node\nin /srv\nNODE_OPTIONS=--require ./x.js\nKEY=••••••••',
    'http://127.0.0.1/a\nX-Key: ${AWS_SECRET}',
  ]);
});
