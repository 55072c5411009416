import { existsSync, globSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { inRoot, ROOT } from '../../scripts/lib/paths.js';
import { definitionSchema, limitsSchema } from '../../shared/agent/definition.ts';
import { settingsSchema } from '../../shared/settings.ts';

const read = (path) => readFileSync(inRoot(path), 'utf8');
const found = (text, pattern) => [...text.matchAll(pattern)].map(([, part]) => part);
const anchorOf = (heading) =>
  heading
    .toLowerCase()
    .replaceAll(/[^\w -]/g, '')
    .replaceAll(' ', '-');

function leadsSomewhere(page, link) {
  const [path, anchor] = link.split('#');
  const target = path ? join(dirname(page), path) : page;
  if (!existsSync(inRoot(target))) return false;
  return !anchor || found(read(target), /^#+ (.*)/gm).some((heading) => anchorOf(heading) === anchor);
}

test('every link in the manual leads to a file and a heading', () => {
  const links = globSync(['*.md', 'docs/**/*.md'], { cwd: ROOT }).flatMap((page) =>
    found(read(page), /\]\((?!https:)([^)]+)\)/g).map((link) => [page, link]),
  );
  expect(links).not.toEqual([]);
  expect(links.filter(([page, link]) => !leadsSomewhere(page, link))).toEqual([]);
});

test.each([
  ['reference/agent-file', Object.keys({ ...definitionSchema.shape, ...limitsSchema.shape })],
  ['reference/settings', Object.keys(settingsSchema.shape)],
  ['architecture', readdirSync(inRoot('electron/core')).map((folder) => `${folder}/`)],
])('%s names all that it is about', (page, names) => {
  const text = read(`docs/${page}.md`);
  expect(names.filter((name) => !text.includes(`\`${name}\``))).toEqual([]);
});
