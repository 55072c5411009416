import type { FileContent, FileVersions } from '../../../../shared/api/changes.ts';
import { MEGABYTE } from '../../../../shared/format.ts';
import { hunksBetween } from '../../files/hunks.ts';
import { maskLines } from '../../files/private-file.ts';
import { type Path, shownPath } from '../paths.ts';
import type { GitStore } from '../snapshots/git-store.ts';
import { readBlobs } from '../snapshots/objects.ts';
import type { Version } from '../snapshots/snapshot.ts';
import { type FileChange, FIND_RENAMES } from './difference.ts';
import { treesOf } from './sum.ts';

type Hide = (text: string) => string;

const MAX_SHOWN_BYTES = 4 * MEGABYTE;
/** No SVG, which is text and can hold a script. */
const IMAGE_TYPES: Record<string, string> = {
  png: 'image/png',
  jpg: 'image/jpeg',
  jpeg: 'image/jpeg',
  gif: 'image/gif',
  webp: 'image/webp',
};

export async function readFileVersions(store: GitStore, file: FileChange, hide: Hide): Promise<FileVersions> {
  const mask = (text: string): string =>
    file.isPrivate ? maskLines(text) : text.replaceAll(/[^\r\n]+/g, (line) => hide(line));
  const read = async (version: Version | null, path: Path): Promise<FileContent | null> => {
    const [content] = await readBlobs(store, version ? [version.id] : []);
    return version && content ? contentOf(content, version, file.isPrivate ? '' : path) : null;
  };
  const masked = (content: FileContent | null): FileContent | null => {
    if (content?.kind === 'link') return { ...content, target: hide(content.target) };
    return content?.kind === 'text' ? { ...content, text: mask(content.text) } : content;
  };
  const plain = await Promise.all([read(file.old, file.oldPath ?? file.path), read(file.new, file.path)]);
  const [old = null, current = null] = plain.map(masked);
  const [before = '', after = ''] = plain.map(textOf);
  const isMasked = textOf(old) !== before || textOf(current) !== after;
  return { old, new: current, maskedHunks: isMasked ? hunksBetween(before, after, mask) : null };
}

/** A private file is only named, above the first diff, where `git apply` reads nothing. Masks would spoil the whole patch. */
export async function patchOf(store: GitStore, files: FileChange[], hide: Hide): Promise<Buffer> {
  const names = files
    .filter(({ isPrivate }) => isPrivate)
    .map(
      ({ path }) => `# ${JSON.stringify(shownPath(path))} changed too. It is private, so its contents are not shown.\n`,
    );
  const trees = await treesOf(
    store,
    files.filter(({ isPrivate }) => !isPrivate),
  );
  const { output } = await store.run(['diff-tree', '-p', '--binary', ...FIND_RENAMES, ...trees]);
  // Line by line, so that one with no secret keeps its bytes in any encoding.
  const masked = output.toString('latin1').replaceAll(/[^\r\n]+/g, (bytes) => {
    const line = Buffer.from(bytes, 'latin1').toString();
    const shown = hide(line);
    return shown === line ? bytes : Buffer.from(shown).toString('latin1');
  });
  return Buffer.concat([Buffer.from(names.join('')), Buffer.from(masked, 'latin1')]);
}

function contentOf(content: Buffer, { mode, isLink }: Version, path: Path): FileContent {
  const facts = { bytes: content.length, mode };
  const mediaType = new Map(Object.entries(IMAGE_TYPES)).get(/\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? '');
  if (isLink) return { ...facts, kind: 'link', target: content.toString() };
  if (content.length > MAX_SHOWN_BYTES) return { ...facts, kind: 'too-large' };
  if (mediaType) return { ...facts, kind: 'image', image: { mediaType, base64: content.toString('base64') } };
  return content.includes(0) ? { ...facts, kind: 'binary' } : { ...facts, kind: 'text', text: content.toString() };
}

function textOf(content: FileContent | null): string {
  return content?.kind === 'text' ? content.text : '';
}
