import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import type { ApiClient } from '../../shared/api/contract.ts';
import { ok, type Result } from '../../shared/problem.ts';
import { findPinnedClaude } from '../demo/pinned-claude.ts';

/** Runs `tickwork demo`, which has a window, a data folder and a configuration of its own, and outlives this app. */
export async function openDemo(api: ApiClient): Promise<Result<null>> {
  const claude = await claudeForDemo(api);
  if (!claude.ok) return claude;
  const demo = spawn(process.execPath, [path.join(import.meta.dirname, 'cli.js'), 'demo'], {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1', TICKWORK_CLAUDE: claude.value },
    stdio: 'ignore',
    // Windows ends any other child with its parent.
    detached: process.platform === 'win32',
  });
  demo.unref();
  await once(demo, 'spawn');
  return ok(null);
}

/** Nobody would see the demo fail to find one, and it knows neither the `claudePath` setting nor the login shell's PATH. */
async function claudeForDemo(api: ApiClient): Promise<Result<string>> {
  const pinned = findPinnedClaude();
  if (pinned !== null) return ok(process.env.TICKWORK_CLAUDE || pinned);
  const report = await api.call('app.doctor', {});
  const found = report.ok ? report.value.claude : report;
  return found.ok ? ok(found.value.path) : found;
}
