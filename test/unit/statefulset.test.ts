import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import manifest from '../../package.json' with { type: 'json' };
import { inRoot } from '../../scripts/lib/paths.js';
import { temporaryFolder } from '../support/temporary-folder.ts';

const require = createRequire(import.meta.url);
const text = readFileSync(inRoot('deploy/statefulset.yaml'), 'utf8');

/** What the compiler finds, given the types that are made from Kubernetes' own schema. */
async function lint(yaml: string) {
  const types = require.resolve('kubernetes-types/apps/v1.d.ts');
  const source = `import type { StatefulSet } from ${JSON.stringify(types)};
export const set: StatefulSet = ${JSON.stringify(parse(yaml), null, 2)};`;
  const { folder } = temporaryFolder({ 'set.ts': source });
  const args = [inRoot('node_modules/typescript/bin/tsc'), '--noEmit', '--strict', '--skipLibCheck', 'set.ts'];
  return (await execa('node', args, { cwd: folder, reject: false, all: true })).all;
}

test('the StatefulSet has only the keys and types of its schema', async () => {
  expect(await lint(text)).toBe('');
  expect(await lint(text.replace('runAsNonRoot', 'runAsNoRoot'))).toContain('runAsNoRoot');
});

test('each supervisor runs this version, with a volume of its own as its home', () => {
  const { selector, template, volumeClaimTemplates } = parse(text).spec;
  const [{ image, volumeMounts }] = template.spec.containers;
  expect(template.metadata.labels).toMatchObject(selector.matchLabels);
  expect(image).toBe(`tickwork:${manifest.version}`);
  expect(volumeMounts).toEqual([{ name: volumeClaimTemplates[0].metadata.name, mountPath: '/home/node' }]);
});
