import * as fs from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect } from 'vitest';
import { foldersAbove, onDisk, pathOf } from '../../../electron/core/changes/paths.ts';
import { posixTest } from '../../support/posix-test.ts';
import { contentsOf, snapshotsOf } from '../../support/snapshots.ts';
import { temporaryFolder } from '../../support/temporary-folder.ts';

const SEED = Number(process.env.SEED ?? 16);
const RUNS = Number(process.env.RUNS ?? 25);

const ODD_NAMES = ['with space', 'new\nline', '-rf', ':(top)*', '"q\\', pathOf('日本'), 'git~1'];
// Only Linux takes a name that is no UTF-8.
const NAMES = ['a', 'b', 'c.txt', ...ODD_NAMES, ...(process.platform === 'linux' ? ['caf\xe9'] : [])];

const name = fc.oneof(fc.constantFrom('a', 'b', 'c.txt'), fc.constantFrom(...NAMES));
const path = fc.array(name, { minLength: 1, maxLength: 3 }).map((parts) => parts.join('/'));
const text = fc
  .tuple(fc.array(fc.constantFrom('one', 'two', '$Id$', ''), { maxLength: 6 }), fc.constantFrom('\n', '\r\n'))
  .map(([lines, end]) => Buffer.from(lines.join(end)));
const content = fc.oneof(text, text, fc.uint8Array({ maxLength: 40 }));
const mode = fc.constantFrom(0o644, 0o644, 0o600, 0o755, 0o700, 0o664, 0o444);
const edit = fc.oneof(
  { weight: 4, arbitrary: fc.record({ kind: fc.constant('write'), path, content, mode }) },
  fc.record({ kind: fc.constant('link'), path, target: fc.constantFrom('a', '../outside', 'nowhere') }),
  fc.record({ kind: fc.constant('folder'), path }),
  fc.record({ kind: fc.constantFrom('remove', 'append'), pick: fc.nat() }),
  fc.record({ kind: fc.constant('chmod'), pick: fc.nat(), mode }),
  fc.record({ kind: fc.constant('move'), pick: fc.nat(), name }),
);
// Rules for files only: what a turn puts in a folder that it ignores is not covered, which has a test of its own.
const ignoreRules = fc.constantFrom(null, '', 'c.txt\n!*/\n', '*\n!*/\n', 'a\nb\n!*/\n');
const turn = fc.record({ edits: fc.array(edit, { minLength: 1, maxLength: 8 }), ignoreRules });

/** Whatever is in the way goes, so that a file becomes a folder, a folder a link, and so on. */
function clear(folder, path) {
  for (const above of foldersAbove(path)) {
    if (fs.lstatSync(onDisk(folder, above), { throwIfNoEntry: false })?.isDirectory()) continue;
    remove(folder, above);
    fs.mkdirSync(onDisk(folder, above));
  }
  remove(folder, path);
  return onDisk(folder, path);
}

function remove(folder, path) {
  const stats = fs.lstatSync(onDisk(folder, path), { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats && fs.unlinkSync(onDisk(folder, path));
  for (const name of fs.readdirSync(onDisk(folder, path), 'latin1')) remove(folder, `${path}/${name}`);
  fs.rmdirSync(onDisk(folder, path));
}

function perform(folder, { edits, ignoreRules }) {
  for (const edit of edits) {
    const present = Object.keys(contentsOf(folder)).filter((path) => !path.startsWith('.git'));
    const picked = present[edit.pick % present.length]?.replace(/\/$/, '');
    const isFile = picked !== undefined && fs.lstatSync(onDisk(folder, picked)).isFile();
    if (edit.kind === 'write') {
      fs.writeFileSync(clear(folder, edit.path), edit.content);
      fs.chmodSync(onDisk(folder, edit.path), edit.mode);
    }
    if (edit.kind === 'link') fs.symlinkSync(edit.target, clear(folder, edit.path));
    if (edit.kind === 'folder') fs.mkdirSync(clear(folder, edit.path));
    if (edit.kind === 'remove' && picked) remove(folder, picked);
    if (edit.kind === 'chmod' && isFile) fs.chmodSync(onDisk(folder, picked), edit.mode);
    if (edit.kind === 'append' && isFile && fs.statSync(onDisk(folder, picked)).mode & 0o200) {
      fs.appendFileSync(onDisk(folder, picked), 'more\r\n');
    }
    if (edit.kind === 'move' && picked && picked.split('/')[0] !== edit.name) {
      fs.renameSync(onDisk(folder, picked), clear(folder, edit.name));
    }
  }
  if (ignoreRules !== null) fs.writeFileSync(join(folder, '.gitignore'), ignoreRules);
}

posixTest(
  'for random trees and edits, undo gives back the same bytes and modes, and redo the edited ones',
  async () => {
    const property = fc.asyncProperty(turn, turn, turn, async (start, first, second) => {
      const place = temporaryFolder({
        '.gitattributes': '* text eol=crlf ident\n*.txt working-tree-encoding=UTF-16\n',
      });
      const { folder, root } = place;
      fs.mkdirSync(join(root, 'outside'));
      const { turn, takeBack } = snapshotsOf(place);
      perform(folder, start);

      const states = [contentsOf(folder)];
      const differences = [];
      for (const edits of [first, second]) {
        differences.push(await turn(() => perform(folder, edits)));
        states.push(contentsOf(folder));
      }
      const undos = [];
      for (const index of [1, 0]) {
        expect(differences[index].notCovered).toEqual([]);
        undos[index] = await takeBack(differences[index]);
        expect(undos[index].conflicts).toEqual([]);
        expect(contentsOf(folder)).toEqual(states[index]);
      }
      for (const index of [0, 1]) {
        await takeBack(undos[index].plan);
        expect(contentsOf(folder)).toEqual(states[index + 1]);
      }
      const both = differences.toReversed();
      await takeBack({ files: both.flatMap(({ files }) => files), folders: both.flatMap(({ folders }) => folders) });
      expect(contentsOf(folder)).toEqual(states[0]);
      expect(fs.readdirSync(join(root, 'outside'))).toEqual([]);
    });
    await fc.assert(property, { seed: SEED, numRuns: RUNS, endOnFailure: true });
  },
);
