import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createRedactor } from '../../../electron/core/journal/secrets/redact.ts';
import { agentEnvironment } from '../../../electron/core/workplace/environment.ts';
import { describeServer, maskText } from '../../../shared/mcp/masking.ts';
import { MASK, secretsIn, secretsOfServer } from '../../../shared/mcp/secrets.ts';
import { temporaryFolder } from '../../support/temporary-folder.ts';

test.each([
  ['API_KEY', 'hunter2', ['hunter2']],
  ['ANYTHING', 'x9-Qr7_longer', ['x9-Qr7_longer']],
  ['Authorization', 'Bearer abcdef123\n', ['abcdef123']],
  ['TOKEN', '${TOKEN:-fallback-1}', ['fallback-1']],
  ['DATABASE_URL', 'postgres://app:p@ss-word@db.test/app', ['p@ss-word']],
  ['Authorization', 'Bearer ${TOKEN}', []],
  ['TOKEN_FROM_FILE', 'abc-123', ['abc-123']],
  ['GREETING', 'topsecretword', ['topsecretword']],
  ['GIT_SSH_COMMAND', 'ssh -i ./token', []],
  ['USE_TOKEN', 'true', []],
  ['NODE_ENV', 'production', []],
  ['GIT_AUTHOR_NAME', 'Build Bot', []],
  ['CACHE', '/var/cache/app', []],
  ['BASE', 'https://api.example.test/v1', []],
])('in %s=%j the secrets are %j', (name, value, secrets) => {
  expect(secretsIn(name, value)).toEqual(secrets);
});

test('of arguments, only those with a telling name or shape are secrets', () => {
  const args = [
    '-y',
    '@scope/server@1.2.3',
    '--token',
    'aaa-111',
    '--api-key=bbb-222',
    '--header',
    'Authorization: Bearer ccc-333',
    '--db=mysql://u:ddd-444@h',
  ];
  expect(secretsOfServer({ args })).toEqual(['aaa-111', 'bbb-222', 'ccc-333', 'ddd-444']);
});

test('no mask hides what would run from the person who reviews it', () => {
  const text = JSON.stringify({
    apiKeyHelper: 'get-key-1',
    args: ['-c', 'token=1; ./other', '--key-file', './keys/a.pem'],
  });
  expect(maskText(text)).toBe(text);
});

test('a redacted line stays JSON and holds no spelling of the secret', () => {
  const secrets = fc
    .string({ minLength: 6, unit: fc.constantFrom(...'XYZ019"\\\n/ é') })
    .filter((text) => /[XYZ]/.test(text));
  fc.assert(
    fc.property(secrets, (secret) => {
      const line = JSON.stringify({ plain: `a${secret}b`, nested: JSON.stringify({ key: secret }) });
      const { plain, nested } = JSON.parse(createRedactor([secret])(line));
      expect(plain).toBe(`a${MASK}b`);
      expect(nested).toContain(MASK);
      expect(nested).not.toContain(JSON.stringify(secret));
    }),
    { seed: 3 },
  );
});

test('a secret that looks like part of the protocol leaves the protocol alone', () => {
  const line = JSON.stringify({ type: 'result', duration: 1234, text: 'result 12345678' });
  const redacted = createRedactor(['result', '12345678', 'ty'])(line);
  expect(JSON.parse(redacted)).toEqual({ type: 'result', duration: 1234, text: `${MASK} ${MASK}` });
});

test('env beats the env file, which beats what was inherited, however the file was saved', () => {
  const { folder } = temporaryFolder({
    '.env': '\uFEFFA=file\r\n# note\r\nexport B="file"\r\nMY_TOKEN=from-file-1\r\n',
  });
  const base = { A: 'base', C: 'base', GH_TOKEN: 'inherited-1', XDG_SESSION_ID: 'session-12345' };
  expect(agentEnvironment(base, { folder, envFile: '.env', env: { B: 'own' } }).value).toEqual({
    env: { ...base, A: 'file', B: 'own', MY_TOKEN: 'from-file-1' },
    secrets: ['inherited-1', 'from-file-1'],
    inheritedSecrets: ['GH_TOKEN'],
    namesInFile: ['A', 'B', 'MY_TOKEN'],
  });
  expect(agentEnvironment({}, { folder, envFile: 'gone', env: {} }).problem.code).toBe('env-file-missing');
});

test("a server's line shows no part of a secret that begins with another", () => {
  const args = ['--key', 'hunter2', '--token', 'hunter2-and-more'];
  expect(describeServer({ command: 'db', args })).toBe(`db --key ${MASK} --token ${MASK}`);
});
