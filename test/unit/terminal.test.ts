import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { asPlainText, printJson, shellWord } from '../../electron/cli/terminal.ts';

const CONTROLS = ['\x1b', '[', ']', '2J', '52;c;', '\x07', '\r', '\b', '\x9b', '\x7f', '\u202e', '\n', 'é', '\\'];
const hostileText = fc.array(fc.constantFrom(...CONTROLS)).map((parts) => parts.join(''));
const DRIVES_A_TERMINAL = /(?!\n)[\p{Cc}\u202e]/u;

test('text keeps its words, lines and accents, and loses what would drive a terminal', () => {
  expect(asPlainText('\x1b[31mação\x1b[0m\r\n\t👩‍💻 \x1b]0;title\x07ok')).toBe('ação\n\t👩‍💻 ok');
  fc.assert(
    fc.property(hostileText, (text) => !DRIVES_A_TERMINAL.test(asPlainText(text))),
    { seed: 1 },
  );
});

test('JSON output escapes control characters and reads back unchanged', () => {
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  onTestFinished(() => write.mockRestore());
  fc.assert(
    fc.property(hostileText, (text) => {
      printJson({ text });
      const [line] = write.mock.lastCall;
      expect(line).not.toMatch(DRIVES_A_TERMINAL);
      expect(JSON.parse(line)).toEqual({ text });
    }),
    { seed: 1 },
  );
});

test.each([
  ['linux', 'ação-1', 'ação-1'],
  ['linux', "Jo's $HOME", `'Jo'\\''s $HOME'`],
  ['win32', 'C:\\My agents\\inbox.json', '"C:\\My agents\\inbox.json"'],
  ['win32', "Jo's $HOME", "'Jo''s $HOME'"],
])('on %s, a suggested command writes %s as %s', (platform, word, quoted) => {
  expect(shellWord(word, platform)).toBe(quoted);
});
