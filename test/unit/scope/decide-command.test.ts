import { expect, test } from 'vitest';
import { scope } from './scope-under-test.ts';

const narrow = scope({ allow: ['Bash(git diff *)', 'Bash(git status)', 'Bash(head:*)', 'Bash(echo *)'] });

test.each([
  'git diff',
  'git  diff "a b" *.ts',
  "git 'status'",
  'git status && git diff HEAD | head -5',
  '(git status; git diff) 2>&1 >/dev/null',
  "echo 'a; rm $(x) > y' # rm",
  "head <<'EOF'\n$(rm x)\nEOF",
])('%j is allowed', (command) => {
  expect(narrow.bash(command)).toBe('allow');
});

test.each([
  ...['; rm x', ' && rm x', ' || rm x', ' | rm x', ' & rm x', '\nrm x', ' $(rm x)', ' `rm x`', ' "$(rm x)"'].map(
    (tail) => `git diff${tail}`,
  ),
  ...[' <(rm x)', ' > x', ' >> x', ' &> x', ' >&x', ' < x', ' $X', ' ${X:=y}', ' $((1))', ' {a,b}', ' "'].map(
    (tail) => `git diff${tail}`,
  ),
  'head <<EOF\n$(rm x)\nEOF',
  'head <<< $(rm x)',
  'PAGER=rm git diff',
  'PATH=.; git diff',
  'git() { rm x; }; git diff',
  'for PATH in .; do git diff; done',
  '{ git diff; } > x',
  '> x',
  'git difftool',
  'git status --short',
  '"git diff" x',
  './git diff',
  'sudo git diff',
  '',
])('%j asks', (command) => {
  expect(narrow.bash(command)).toBe('ask');
});

test.each([
  'rm x',
  'ls; /bin/rm x',
  'echo $(rm x)',
  'A=1 \\rm x',
  'sudo -n rm x',
  'ls | xargs rm',
  'bash -lc "ls; rm x"',
  'eval rm x',
  'RM x',
  'Bash.exe -c "rm x"',
  "'C:\\Git\\bin\\rm.exe' x",
])('an off pattern catches %j although Bash is allowed', (command) => {
  expect(scope({ allow: ['Bash'], off: ['Bash(rm *)'] }).bash(command)).toBe('off');
});

test('a command that hides its program asks only where some commands are restricted', () => {
  expect(scope({ allow: ['Bash'], off: ['Bash(rm *)'] }).bash('$X file')).toBe('ask');
  expect(scope({ allow: ['Bash'], off: ['Bash(rm *)'] }).bash('echo $X > file')).toBe('allow');
  expect(scope({ allow: ['Bash'] }).bash('$X file')).toBe('allow');
});

test('a pattern yields to one that is narrower', () => {
  const { bash } = scope({ allow: ['Bash(git *)', 'Bash(git push origin main)'], ask: ['Bash(git push *)'] });
  expect(['git log', 'git push', 'git push origin main'].map(bash)).toEqual(['allow', 'ask', 'allow']);
});

test('Always allow covers that command and no more', () => {
  const command = 'git status && rm *.tmp "a (b)"';
  const { alwaysRules } = narrow.decide('Bash', { command });
  const { bash } = scope({ allow: ['Bash(git status)', ...alwaysRules] });
  expect(alwaysRules).toHaveLength(1);
  expect([bash(command), bash('rm -r / a.tmp "a (b)"')]).toEqual(['allow', 'ask']);
  expect(narrow.decide('Bash', { command: 'rm $X' }).alwaysRules).toEqual([]);
});

test('a command that is too large to check asks, and layers of launchers are followed once', () => {
  const { bash } = scope({ allow: ['Bash'], off: ['Bash(rm *)'] });
  const commands = ['ls; '.repeat(20_000), `ls ${'$(ls) '.repeat(33)}`, `${'sudo eval '.repeat(4)}rm x`];
  expect(commands.map(bash)).toEqual(['ask', 'ask', 'off']);
});
