import { createHash } from 'node:crypto';
import { lstatSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { realPath } from '../../files/real-path.ts';

/** What a confined agent has besides its folder. */
export interface OwnFolders {
  /** Holds the cache. */
  kept: string;
  /** For package managers. It lasts as long as the agent. */
  cache: string;
  /** Commands can read it. */
  temp: string;
  /** The part of it that they can write. */
  commandTemp: string;
  /** Unlike any other agent's on this machine. */
  name: string;
}

export function ownFoldersOf(dataFolder: string, agentId: number): OwnFolders {
  const kept = join(dataFolder, 'sandboxes', String(agentId));
  // Not under TMPDIR: sockets go in it, and a socket's whole path has about a hundred bytes.
  const parent = realPath(`/tmp/tickwork-${String(process.getuid?.())}`);
  const name = createHash('sha256').update(kept).digest('hex').slice(0, 10);
  const temp = join(parent, name);
  return { kept, cache: join(kept, 'cache'), temp, commandTemp: join(temp, 'tmp'), name };
}

export function makeOwnFolders({ cache, temp, commandTemp }: OwnFolders): void {
  const parent = dirname(temp);
  mkdirSync(parent, { recursive: true, mode: 0o700 });
  if (lstatSync(parent).uid !== process.getuid?.()) throw new Error(`${parent} belongs to another user`);
  for (const folder of [cache, commandTemp]) mkdirSync(folder, { recursive: true, mode: 0o700 });
}
