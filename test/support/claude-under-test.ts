import { findPinnedClaude } from '../../electron/demo/pinned-claude.ts';
import project from '../../package.json' with { type: 'json' };
import { releasePath } from '../../scripts/lib/claude-releases.js';

/** The pinned `claude`, unless `npm run test:compat` has fetched and named another release. */
export function claudeUnderTest() {
  const version = process.env.TICKWORK_TEST_RELEASE;
  if (version) return { path: releasePath(version), version };
  const path = findPinnedClaude();
  if (path === null) throw new Error('The pinned claude is not installed. Run `npm run setup`.');
  return { path, version: project.devDependencies['@anthropic-ai/claude-code'] };
}
