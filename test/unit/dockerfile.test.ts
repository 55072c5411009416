import { readFileSync } from 'node:fs';
import { validate } from 'dockerfile-utils';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { inRoot } from '../../scripts/lib/paths.js';

const dockerfile = readFileSync(inRoot('deploy/Dockerfile'), 'utf8');

test('the linter finds nothing in the Dockerfile', () => {
  expect(validate(dockerfile)).toEqual([]);
  expect(validate(dockerfile.replace('VOLUME', 'VOLUM'))).toHaveLength(1);
});

test('the image has the tested Claude Code, and each package that is not bundled', () => {
  expect(dockerfile).toContain(`CLAUDE_VERSION=${manifest.devDependencies['@anthropic-ai/claude-code']}\n`);
  for (const name of Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies }))
    expect(dockerfile).toContain(`node_modules/${name}`);
});
