import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { configFolder } from '../sandbox-settings.ts';

const NAMES = ['CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md'];

/** Claude Code reads these in every folder above its own, the outermost first. The user's own it reads anywhere. */
export async function copyInstructionsAbove(
  folder: string,
  target: string,
  { env, rewrite }: { env: Record<string, string>; rewrite: (text: string) => string },
): Promise<void> {
  const files: string[] = [];
  for (let inner = folder; inner !== dirname(inner); inner = dirname(inner))
    files.unshift(...NAMES.map((name) => join(dirname(inner), name)));
  const wanted = files.filter((file) => dirname(file) !== configFolder(env));
  const texts = await Promise.all(wanted.map((file) => readFile(file, 'utf8').catch(() => '')));
  const text = texts.filter(Boolean).join('\n\n');
  if (text === '') return;
  await mkdir(target, { recursive: true });
  await writeFile(join(target, 'CLAUDE.md'), rewrite(text));
}
