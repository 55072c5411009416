import { expect, test } from 'vitest';
import { parseAgentFile } from '../../shared/agent/parse-file.ts';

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
  ['['.repeat(100_000), /nested too deeply/],
])('a bad agent file is refused with the place and the cause (%#)', (text, cause) => {
  expect(parseAgentFile(text, 'a.json').problem.cause).toMatch(cause);
});
