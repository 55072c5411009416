import { z } from 'zod';
import { answering } from './method.ts';

export interface FolderListing {
  folder: string;
  parent: string | null;
  /** By name, less the hidden ones. */
  children: { name: string; path: string }[];
}

export const folderListMethods = {
  /** The folders in a folder, for picking one on a machine that has no desktop. */
  'folder.list': answering<FolderListing>()(z.strictObject({ folder: z.string() })),
};
