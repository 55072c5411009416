import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readAgentFile } from '../../electron/core/app/read-agent-file.ts';
import { parseAgentFile } from '../../shared/agent/parse-file.ts';
import { temporaryFolder } from '../support/temporary-folder.ts';

const CLEAN = '{\n  "prompt": "Olá // not a comment",\n  "triggers": [{ "every": "5m" }]\n}\n';

test.each([
  ['a byte-order mark', `\uFEFF${CLEAN}`],
  ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
  ['comments', `// mine\n${CLEAN.replace('[', '[ /* often */')}`],
  ['trailing commas', CLEAN.replace('}]', '},],')],
])('an agent file with %s means the same as a clean one', (_, text) => {
  expect(parseAgentFile(text, 'a.json')).toEqual(parseAgentFile(CLEAN, 'a.json'));
  expect(parseAgentFile(text, 'a.json').value).toMatchObject({ prompt: 'Olá // not a comment', folder: '.' });
});

test.each([
  ['', /line 1, column 1: There is no agent here/],
  ['[]', /There is no agent here/],
  ['{\n  "prompt": "x"\n  "name": "y"\n}', /a\.json, line 3, column 3: This is not valid JSON \(comma expected\)/],
  ['{}', /prompt: missing/],
  ['{\r\n  "promt": "x"\r\n}', /line 2, column 3: unknown key "promt"; the nearest known one is "prompt"/],
  ['{ "prompt": "x",\n"triggers": [{ "every": "soon" }] }', /line 2, .*triggers\[0\]\.every: "soon" is not a duration/],
  ['{ "prompt": "x", "tools": { "off": ["Bash"],\n"off": [] } }', /line 2, column 1: The key "off" is there twice/],
  ['{ "prompt": "x", "__proto__": {} }', /unknown key "__proto__"/],
  [`{ "prompt": "x", "${'k'.repeat(9000)}": 1 }`, /unknown key "k{64}…";/],
  ['{ "prompt": "x", "tools": { "allow": ["Rd0"] } }', /an item of its own\.$/],
  ['{ "prompt": "x", "tools": { "allow": ["Raed"] } }', /Did you mean "Read"\?$/],
  ['['.repeat(100_000), /nested more than 64 deep/],
  ['[},'.repeat(100_000), /nested more than 64 deep/],
])('a bad agent file is refused with the place and the cause (%#)', (text, cause) => {
  expect(parseAgentFile(text, 'a.json').problem.cause).toMatch(cause);
});

test.each([
  [String.raw`{ "prompt": "x", "folder": "C:\Users\me" }`, String.raw`Write each \ as \\`],
  [String.raw`{ "prompt": "x", "folder": "C:\temp\new" }`, String.raw`Write each \ as \\`],
  ['{ “prompt”: “x” }', 'straight double quotes'],
  ["{ 'prompt': 'x' }", 'straight double quotes'],
  ['```json\n{ "prompt": "x" }\n```', 'Remove the ``` lines'],
  ['{\u00a0"prompt": "x" }', 'no-break space'],
  ['{ "prompt": "x", "notifications": False }', 'bare words are true, false and null'],
  ['{ "prompt": "x", "tools": { "deny": ["Bash"] } }', 'under "off"'],
])('the slip in %s gets a remedy of its own', (text, remedy) => {
  const { folder } = temporaryFolder({ 'a.json': text });
  expect(readAgentFile(join(folder, 'a.json')).problem.remedy).toContain(remedy);
});

test('accents and spaces in its paths, and a $schema, change nothing', () => {
  const file = { $schema: './agent.schema.json', folder: '../Olá mundo', promptFile: 'o meu guião.md' };
  const { folder } = temporaryFolder({
    'mes fichiers/é a.json': file,
    'Olá mundo/o meu guião.md': '\uFEFFOne\r\nTwo\r\n',
  });
  const { value } = readAgentFile(join(folder, 'mes fichiers/é a.json'));
  expect(value).toMatchObject({ name: 'Olá mundo', folder: join(folder, 'Olá mundo'), prompt: 'One\nTwo' });
  expect(value).not.toHaveProperty('$schema');
});

test('a file is read up to 1 MB of UTF-8, and any other is refused by name', () => {
  const path = join(temporaryFolder().folder, 'a.json');
  const read = (bytes) => (writeFileSync(path, bytes), readAgentFile(path));
  const ofSize = (bytes) => '{ "prompt": "x" }'.padEnd(bytes);
  expect(read(ofSize(2 ** 20)).ok).toBe(true);
  expect(read(ofSize(2 ** 20 + 1)).problem.cause).toBe(`${path} is larger than the limit of 1 MB.`);
  expect(read(Buffer.from(CLEAN, 'latin1')).problem.remedy).toContain('UTF-8');
  expect(read(Buffer.from(`\uFEFF${CLEAN}`, 'utf16le')).problem.remedy).toContain('UTF-8');
});
