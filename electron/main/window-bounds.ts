import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { app, type BrowserWindow, screen } from 'electron';
import { z } from 'zod';

const USUAL_SIZE = { width: 1440, height: 900 };
/** A drag sends a stream of changes, of which only the last is worth writing. */
const SETTLE_MS = 500;

const savedSchema = z.object({
  bounds: z.object({ x: z.int(), y: z.int(), width: z.int().positive(), height: z.int().positive() }),
  isMaximized: z.boolean(),
});

interface Placement {
  bounds: { x?: number; y?: number; width: number; height: number };
  isMaximized: boolean;
}

/** Where the window was last, moved and shrunk onto a display that is there now. */
export function recallPlacement(): Placement {
  const saved = readSaved();
  const area = (saved ? screen.getDisplayMatching(saved.bounds) : screen.getPrimaryDisplay()).workArea;
  const wanted = saved?.bounds ?? USUAL_SIZE;
  const size = { width: Math.min(wanted.width, area.width), height: Math.min(wanted.height, area.height) };
  if (!saved) return { bounds: size, isMaximized: false };
  const x = Math.max(area.x, Math.min(saved.bounds.x, area.x + area.width - size.width));
  const y = Math.max(area.y, Math.min(saved.bounds.y, area.y + area.height - size.height));
  return { bounds: { x, y, ...size }, isMaximized: saved.isMaximized };
}

export function rememberPlacement(window: BrowserWindow): void {
  let timer: NodeJS.Timeout | undefined;
  const save = (): void => {
    clearTimeout(timer);
    try {
      writeFileSync(
        savedFile(),
        JSON.stringify({ bounds: window.getNormalBounds(), isMaximized: window.isMaximized() }),
      );
    } catch {
      // On a full disk the window has something more important to say.
    }
  };
  const saveSoon = (): void => {
    clearTimeout(timer);
    timer = setTimeout(save, SETTLE_MS);
  };
  window.on('resize', saveSoon).on('move', saveSoon).on('close', save);
}

function readSaved(): z.output<typeof savedSchema> | null {
  try {
    return savedSchema.parse(JSON.parse(readFileSync(savedFile(), 'utf8')));
  } catch {
    return null;
  }
}

function savedFile(): string {
  return path.join(app.getPath('userData'), 'placement.json');
}
