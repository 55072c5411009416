import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fail, ok, type Result } from '../../shared/problem.ts';
import { isolatedEnvironment, skipOnboarding } from '../core/drivers/claude/isolated-environment.ts';
import { findProgram } from '../core/process/find-program.ts';
import { usualInstallPlaces } from '../core/process/install-places.ts';
import { createDemoFolders, type DemoFolders } from './demo-agents.ts';
import { demoReply } from './demo-script.ts';
import { findPinnedClaude } from './pinned-claude.ts';
import { startScriptedModel } from './scripted-model.ts';

/** All that the demo runs on, in one temporary folder. */
export interface DemoStage {
  folders: DemoFolders;
  /** For the demo's supervisor. It holds nothing of the user's account or settings. */
  env: Record<string, string>;
  close: () => Promise<void>;
}

/** `wordDelayMs` slows the replies to a pace at which they can be watched. */
export async function setDemoStage(userEnv: NodeJS.ProcessEnv, wordDelayMs?: number): Promise<Result<DemoStage>> {
  const claude = userEnv.TICKWORK_CLAUDE || (findPinnedClaude() ?? findInstalledClaude(userEnv));
  if (claude === null) {
    return fail(
      'claude-missing',
      'The demo needs no account, but it does run the real `claude`, which was not found.',
      'Install Claude Code (npm install -g @anthropic-ai/claude-code), or give its path in TICKWORK_CLAUDE.',
    );
  }
  const home = realpathSync.native(mkdtempSync(path.join(tmpdir(), 'tickwork-demo-')));
  // At exit, which also comes when the launcher is killed.
  process.once('exit', () => rmSync(home, { recursive: true, force: true, maxRetries: 5 }));

  const folders = createDemoFolders(home);
  const model = await startScriptedModel((request) => ({ ...demoReply(request), chunkDelayMs: wordDelayMs }), {
    keepRequests: false,
  });
  const env = {
    ...isolatedEnvironment({ home, modelUrl: model.url }),
    TICKWORK_HOME: path.join(home, 'tickwork'),
    TICKWORK_CLAUDE: claude,
    TICKWORK_DEMO: '1',
  };
  skipOnboarding(home, [folders.support, folders.queue, folders.disk, folders.shop]);
  return ok({ folders, env, close: model.close });
}

function findInstalledClaude(env: NodeJS.ProcessEnv): string | null {
  return findProgram('claude', [env.PATH, ...usualInstallPlaces(env)].join(path.delimiter));
}
