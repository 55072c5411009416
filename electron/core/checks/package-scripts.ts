import { join } from 'node:path';
import { z } from 'zod';
import { parseJson } from '../../../shared/parse-json.ts';
import { readTextFile } from '../files/read-text-file.ts';

const packageSchema = z.object({ scripts: z.record(z.string(), z.string()) });

/** None where the folder has no `package.json` that can be read. */
export function packageScripts(folder: string): Partial<Record<string, string>> {
  const text = readTextFile(join(folder, 'package.json'));
  return (text.ok && packageSchema.safeParse(parseJson(text.value ?? '')).data?.scripts) || {};
}
