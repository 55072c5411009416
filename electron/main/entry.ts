// Compiling the main process's code is the largest part of its launch, so the result is kept for the next one.
import { enableCompileCache, flushCompileCache } from 'node:module';
import path from 'node:path';
import { openDataFolder } from '../core/app/data-folder.ts';
import { appImageFile } from './app-image.ts';

const FLUSH_AFTER_MS = 500;

const dataFolder = openDataFolder(process.env);
// Node ignores a cache that is damaged, out of date or cannot be written.
// It goes by path, and an AppImage is mounted at a new one each time, so there it would only grow.
if (dataFolder.ok && !appImageFile(process)) enableCompileCache(path.join(dataFolder.value, 'window', 'main-code'));
await import('./index.ts');
// Node would write it at an exit that Electron never makes.
setTimeout(flushCompileCache, FLUSH_AFTER_MS).unref();
