import { expect, onTestFinished, test, vi } from 'vitest';
import { loadServers } from '../../../electron/core/mcp/load-servers.ts';
import { agentEnvironment } from '../../../electron/core/workplace/environment.ts';
import { scope } from './scope-under-test.ts';

// Node's own Windows paths, on any system. None of these files exists, so no link is followed.
vi.mock('node:path', async (original) => {
  const { win32 } = await original();
  return { ...win32, default: win32 };
});

const win = String.raw;
const inFolder = (rules) => scope(rules, { folder: win`Q:\work\agent` });

function poseAsWindows() {
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
  onTestFinished(() => platform.mockRestore());
}

test('a file tool is allowed inside the folder, with either slash and in any case', () => {
  const inside = [win`Q:\work\agent\a`, 'q:/WORK/agent/src/a', win`.\src\..\a`];
  const others = [win`R:\work\agent\a`, win`..\a`, win`\work\a`, win`Q:\work\agent2\a`, '.ENV', win`.Claude\a`];
  const { file } = inFolder({ allow: ['Write'] });
  expect([...inside, ...others].filter((path) => file('Write', path) === 'allow')).toEqual(inside);
});

test.each([
  [win`docs\**`, win`docs\a\b`],
  [win`docs\*.md`, win`docs\a.md`],
  [win`R:\Users\me\.ssh`, win`R:\Users\me\.ssh\id`],
  [win`R:\Program Files (x86)\**`, win`r:\program files (x86)\a`],
  [win`R:\**`, win`R:\a`],
  ['R:/data/**', win`R:\data\a`],
  ['//r/data/**', win`R:\data\a`],
])('the pattern %s opens and closes %s', (pattern, path) => {
  const rule = [`Read(${pattern})`];
  const verdicts = (rules) => [path, win`Q:\elsewhere`].map((each) => inFolder(rules).file('Read', each));
  expect([...verdicts({ allow: rule }), ...verdicts({ off: rule })]).toEqual(['allow', 'ask', 'off', 'ask']);
});

test('Always allow covers the one file', () => {
  const path = win`R:\a (1)\[x]\.b`;
  const { file } = inFolder({ allow: inFolder({}).decide('Write', { file_path: path }).alwaysRules });
  expect([file('Write', path), file('Write', win`R:\a 1\x\.b`)]).toEqual(['allow', 'ask']);
});

test.each(['.mcp.json.', '.mcp.json::$DATA', win`.claude \a`, win`.git..\a`, win`\\?\Q:\work\agent\.env`, '/q/work/a'])(
  'the second spelling %s is refused',
  (path) => {
    expect(inFolder({ default: 'allow' }).file('Write', path)).toBe('off');
  },
);

test('a Glob cannot leave the folder by backslashes', () => {
  const { verdict } = inFolder({ allow: ['Glob'] });
  const patterns = [win`src\**\*.ts`, win`..\*`, win`R:\*`, win`Q:\*`, win`*\..\..\*`];
  expect(patterns.map((pattern) => verdict('Glob', { pattern }))).toEqual(['allow', 'ask', 'ask', 'ask', 'ask']);
});

test("a variable's name has no case", () => {
  poseAsWindows();
  const { env } = agentEnvironment({ PATH: 'inherited' }, { folder: 'Q:', envFile: null, env: { Path: 'own' } }).value;
  const text = JSON.stringify({ mcpServers: { a: { command: '${path}' } } });
  expect([env, loadServers(text, { folder: 'Q:', env }).value.servers.a.command]).toEqual([{ PATH: 'own' }, 'own']);
});

test('a server with a cwd is not started where cmd would read its arguments as commands', () => {
  poseAsWindows();
  const server = { command: 'a', args: ['x&y'] };
  const mcpServers = { here: server, moved: { ...server, cwd: 'b' }, plain: { command: 'a', cwd: 'b' } };
  const { unusable } = loadServers(JSON.stringify({ mcpServers }), { folder: 'Q:', env: {} }).value;
  expect(Object.keys(unusable)).toEqual(['moved']);
});
