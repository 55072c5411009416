// `npm run test:compat [-- VERSION...]` runs the integration suite against other releases of Claude Code: by default the
// oldest that Tickwork accepts, one in between, and the newest.
import { spawnSync } from 'node:child_process';
import { installRelease, OLDER_RELEASES } from './lib/claude-releases.js';
import { ROOT } from './lib/paths.js';
import { prepare } from './lib/prepare.js';
import { announce, isInterruption, main, ScriptError } from './lib/run.js';
import { runOnElectronNode } from './lib/runtime.js';

await main(async () => {
  const named = process.argv.slice(2);
  const versions = named.length > 0 ? named : [...OLDER_RELEASES, newestRelease()];
  const wrong = versions.find((version) => !/^\d+\.\d+\.\d+$/.test(version));
  if (wrong !== undefined) throw new ScriptError(`"${wrong}" is not a version. Give one such as ${OLDER_RELEASES[0]}.`);
  prepare(['electron']);
  for (const version of versions) installRelease(version);

  const results = [];
  for (const version of versions) {
    announce(`Testing against Claude Code ${version}`);
    const options = { cwd: ROOT, env: { TICKWORK_TEST_RELEASE: version } };
    const code = await runOnElectronNode(['node_modules/vitest/vitest.mjs', 'run', 'test/integration'], options);
    if (isInterruption(code)) return code;
    results.push({ version, passed: code === 0 });
  }
  for (const { version, passed } of results) announce(`${version}: ${passed ? 'passed' : 'FAILED'}`);
  return results.every(({ passed }) => passed) ? 0 : 1;
});

function newestRelease() {
  const { status, stdout, stderr } = spawnSync('npm view @anthropic-ai/claude-code version', {
    shell: true,
    encoding: 'utf8',
  });
  if (status === 0) return stdout.trim();
  throw new ScriptError(`npm could not name the newest release. Check the network, or give the versions.\n${stderr}`);
}
