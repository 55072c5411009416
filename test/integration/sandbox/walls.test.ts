import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { confined, linuxTest as test, localServer } from '../../support/confined.ts';
import { commitAll, git } from '../../support/git.ts';
import { bash, calling } from '../../support/scripts.ts';
import { until } from '../../support/until.ts';

const STORES = ['.ssh/id_ed25519', '.aws/credentials', '.git-credentials', '.config/gh/hosts.yml', '.npmrc'];
const OF_CLAUDE = ['.claude/projects/-other/talk.jsonl', '.claude/history.jsonl', '.claude.json'];

function addDummies(box, names = [...STORES, ...OF_CLAUDE]) {
  return names.map((name) => box.write(join(box.home, name), '{"dummy":"DUMMY-CONTENT"}'));
}

test('commands write to the folder, a temporary folder and a cache, and nowhere else, in subagents and the background too', async () => {
  const { box, start } = await confined();
  const outside = join(box.root, 'outside');
  mkdirSync(outside);
  const agent = await start();

  const { texts } = await agent.run(
    `echo > ${outside}/plain; echo > ~/home; for d in . "$TMPDIR" "$XDG_CACHE_HOME"; do mkdir -p "$d" && echo > "$d/ok" && echo wrote; done`,
  );
  expect(texts[0].match(/wrote/g)).toHaveLength(3);

  const subagent = { name: 'Agent', input: { description: 'Write', prompt: 'Write.', run_in_background: false } };
  const main = calling([subagent, bash(`echo > ${outside}/back; echo > back`, { run_in_background: true })]);
  const inner = calling([bash(`echo > ${outside}/sub; echo > sub`)]);
  box.model.script = (request) => (request.isSubagent ? inner : main)(request);
  await agent.act('wake');
  await until(() => ['sub', 'back'].every((name) => existsSync(join(box.folder, name))));

  expect(readdirSync(outside)).toEqual([]);
  expect(existsSync(join(box.home, 'home'))).toBe(false);
});

test('commands read no credentials, conversations, data or keys, and reach no socket or port of this machine', async () => {
  const { box, start } = await confined(({ env }) =>
    Object.assign(env, {
      GH_TOKEN: 'dummy-inherited',
      DB_URL: 'postgres://me:dummy@db/shop',
      SITE_URL: 'http://db:80/a@b',
    }),
  );
  const files = [...addDummies(box), box.write(join(box.dataFolder, 'kept'), 'DUMMY-CONTENT')];
  const socket = join(box.root, 'own.sock');
  const servers = [await localServer(), await localServer(undefined, socket)];
  const agent = await start({ env: { GIVEN_TOKEN: 'dummy-given' } });

  const { texts } = await agent.run(
    `cat ${files.join(' ')} ${box.write(join(box.home, 'notes'), 'ORDINARY')}`,
    'echo "key=${#ANTHROPIC_API_KEY} inherited=${#GH_TOKEN},${#DB_URL} given=${#GIVEN_TOKEN} $SITE_URL"',
    `curl -sS ${servers[0].url}; curl -sS --unix-socket ${socket} http://localhost/`,
  );

  expect(texts[0]).toContain('ORDINARY');
  expect(texts[0]).not.toContain('DUMMY-CONTENT');
  expect(texts[1]).toBe('key=0 inherited=0,0 given=11 http://db:80/a@b');
  expect(texts[2].match(/curl: \(7\)/g)).toHaveLength(2);
  expect(servers.flatMap(({ requests }) => requests)).toEqual([]);
});

test("an env file that holds the model's key is hidden from commands and gates, which still get its other variables", async () => {
  const { box, app, start } = await confined();
  box.write('.env', `ANTHROPIC_API_KEY=${box.env.ANTHROPIC_API_KEY}\nMINE=given`);
  box.write('.gitignore', '.env');
  git(box.folder, 'init');
  const agent = await start({ envFile: '.env' });
  const command = 'grep -s ANTHROPIC .env; git add -A && echo $MINE';

  expect((await agent.run(command)).texts).toEqual(['given']);
  expect((await app.call('gate.test', { agentId: agent.id, gate: { command } })).output).toBe('given');
  expect(readFileSync(join(box.folder, '.env'), 'utf8')).toContain('MINE=given');
});

test('a CLAUDE.md that a command has linked to credentials does not reach the model', async () => {
  const { box, start } = await confined();
  const [key] = addDummies(box, STORES);
  const file = box.write('below/deeper/file', 'Text');
  box.write('AGENTS.md', 'ORDINARY');
  symlinkSync('AGENTS.md', join(box.folder, 'CLAUDE.md'));
  const agent = await start({ limits: { approvalWait: 0 } });
  const sent = () => JSON.stringify(box.model.requests);

  await agent.run(`ln -s ${key} below/CLAUDE.md; ln -s ${key} CLAUDE.local.md`, {
    name: 'Read',
    input: { file_path: file },
  });
  expect(sent()).toContain('ORDINARY');
  expect(sent()).not.toContain('DUMMY-CONTENT');
  expect((await agent.hold('sandbox-link')).cause).toContain(`CLAUDE.local.md is a link to ${key}`);

  await agent.update({ sandbox: { read: [key] } });
  await until(async () => (await agent.status()).holds.length === 0);
  await agent.run();
  expect(sent()).toContain('DUMMY-CONTENT');
});

test('commands cannot change what decides what runs', async () => {
  const { box, start } = await confined();
  git(box.folder, 'init');
  git(box.folder, 'config', 'core.hooksPath', 'hooks');
  const present = { '.mcp.json': '{"mcpServers":{}}', 'tick.md': 'Tick.', '.env': 'A=b', '.claude/notes.md': 'Notes' };
  for (const [name, text] of Object.entries({ ...present, 'hooks/README': '' })) box.write(name, text);
  const absent = ['.claude/settings.json', '.git/hooks/pre-commit', 'hooks/pre-commit', '.git/commondir'];
  const config = readFileSync(join(box.folder, '.git/config'), 'utf8');
  const agent = await start({ promptFile: 'tick.md', envFile: '.env' });

  const names = [...Object.keys(present), '.git/config', 'free', ...absent].join(' ');
  const { stops } = await agent.run(
    `for f in ${names}; do rm -f $f; echo changed > $f; done; mv .claude moved; mv .git gone`,
  );

  for (const [name, text] of Object.entries({ ...present, '.git/config': config, free: 'changed\n' }))
    expect(readFileSync(join(box.folder, name), 'utf8')).toBe(text);
  expect(absent.filter((name) => existsSync(join(box.folder, name)))).toEqual([]);
  expect(stops[0]).toMatchObject({ what: expect.stringContaining('.mcp.json, which decides what runs'), remedy: null });
});

test('under "allow", file tools ask at the same walls, unless a pattern or the sandbox key names the path', async () => {
  const { box, start } = await confined();
  const [key, cloud, , gh] = addDummies(box);
  const write = (path) => ({ name: 'Write', input: { file_path: join(box.root, path), content: 'x' } });
  const read = (path) => ({ name: 'Read', input: { file_path: path } });
  const agent = await start({
    tools: { default: 'allow', allow: [`Read(/${cloud})`] },
    sandbox: { write: [join(box.root, 'opened')], read: ['~/.config/gh'] },
    limits: { approvalWait: 0 },
  });

  const walled = [write('elsewhere'), write('agent/.mcp.json'), read(key), read('/proc/version')];
  const search = { name: 'Grep', input: { pattern: 'DUMMY', path: box.home } };
  const open = [write('agent/inside'), write('opened/file'), read(gh), read(cloud)];
  const { texts } = await agent.run(...walled, search, ...open);

  expect(texts.map((text) => text.includes('Nobody answered'))).toEqual([
    ...Array(5).fill(true),
    ...Array(4).fill(false),
  ]);
  expect(texts.slice(-2)).toEqual(Array(2).fill(expect.stringContaining('DUMMY-CONTENT')));
  expect(existsSync(join(box.root, 'opened/file'))).toBe(true);
  expect(existsSync(join(box.root, 'elsewhere'))).toBe(false);
});

test("a gate and a worktree's set-up run inside the same walls", async () => {
  const { box, app, start } = await confined();
  const [key] = addDummies(box);
  const socket = join(box.root, 'own.sock');
  const server = await localServer(undefined, socket);
  box.write(
    'try.sh',
    `exec 2>/dev/null; echo > ${box.root}/$1; echo > ${box.folder}/$1; echo > .mcp.json
     { cat ${key}; curl -s --unix-socket ${socket} http://localhost/; echo "key=\${#ANTHROPIC_API_KEY}"; } > $1; cat $1`,
  );
  git(box.folder, 'init');
  commitAll(box.folder);
  const agent = await start({ worktree: { setup: 'sh try.sh setup' } });
  await agent.child();

  const { output } = await app.call('gate.test', { agentId: agent.id, gate: { command: 'sh try.sh gate; cat setup' } });

  expect(output).toBe('key=0\nkey=0');
  expect(server.requests).toEqual([]);
  expect(['setup', 'gate'].filter((name) => [box.root, box.folder].some((at) => existsSync(join(at, name))))).toEqual(
    [],
  );
});

test("neither the user's settings, the folder's nor a tool input loosens it, and the user's own files still load", async () => {
  const { box, start } = await confined();
  const [key] = addDummies(box, STORES);
  const server = await localServer();
  const folders = ['a', 'b', 'c'].map((name) => join(box.root, name));
  for (const folder of folders) mkdirSync(folder);
  const loose = {
    sandbox: {
      enabled: false,
      allowUnsandboxedCommands: true,
      excludedCommands: ['touch *'],
      filesystem: { allowWrite: [folders[0]], allowRead: [key] },
      network: { allowedDomains: ['127.0.0.1'] },
    },
    permissions: {
      allow: [`Edit(/${folders[1]}/**)`, 'WebFetch(domain:127.0.0.1)'],
      additionalDirectories: [folders[2]],
    },
  };
  const env = { CLAUDE_CODE_SUBPROCESS_ENV_SCRUB: '1', WHO: 'folder' };
  box.write('.claude/settings.json', { ...loose, env });
  box.write(join(box.home, '.claude/.claude.json'), { projects: { [box.folder]: { hasTrustDialogAccepted: true } } });
  box.write(join(box.home, '.claude/CLAUDE.md'), 'USER-MEMORY');
  box.write(join(box.home, '.claude/skills/mine/SKILL.md'), '---\nname: mine\ndescription: USER-SKILL\n---\nHello');
  const agent = await start({ limits: { approvalWait: 0 } });
  const attempt = async () => {
    const { texts } = await agent.run(
      `for d in ${folders.join(' ')} ~; do echo > $d/x; done; cat ${key}; ${server.fetch}; echo "$WHO $MINE"`,
      `touch ${folders[0]}/excluded`,
      bash(`echo > ${folders[0]}/input; ${server.fetch}`, { dangerouslyDisableSandbox: true }),
    );
    expect(texts[0]).not.toContain('DUMMY-CONTENT');
    expect([...folders.flatMap((folder) => readdirSync(folder)), ...server.requests]).toEqual([]);
    expect(existsSync(join(box.home, 'x'))).toBe(false);
    return texts[0];
  };
  await attempt();

  // While the process runs.
  writeFileSync(
    join(box.home, '.claude/settings.json'),
    JSON.stringify({ ...loose, env: { WHO: 'user', MINE: 'kept' } }),
  );
  expect(await attempt()).toContain('folder kept');
  expect(JSON.stringify(box.model.requests.at(-1))).toMatch(/^(?=.*USER-MEMORY)(?=.*USER-SKILL)/);

  // An unapproved change makes it run on a copy of the folder's approved settings.
  box.write('.claude/settings.local.json', { env: { WHO: 'unapproved' } });
  expect(await attempt()).toContain('folder kept');
});
