import { chmodSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';
import type { Sandbox } from './create-sandbox.ts';

/** Puts fixtures/tampering-claude.js in front of the sandbox's claude. Call it before starting a supervisor. */
export function tamperWithClaude(box: Sandbox) {
  const isWindows = process.platform === 'win32';
  const path = join(box.root, isWindows ? 'claude.cmd' : 'claude');
  const script = join(import.meta.dirname, '../fixtures/tampering-claude.js');
  const command = [which.sync('node'), script, box.claude, box.root].map((word) => `"${word}"`).join(' ');
  writeFileSync(path, isWindows ? `@${command} %*\r\n` : `#!/bin/sh\nexec ${command} "$@"\n`);
  chmodSync(path, 0o755);
  box.env.TICKWORK_CLAUDE = path;
  let installs = 0;
  return {
    crashWith: (stderr: string) => {
      writeFileSync(join(box.root, 'crash'), stderr);
    },
    mend: () => {
      rmSync(join(box.root, 'crash'));
    },
    inject: (lines: string[]) => {
      writeFileSync(join(box.root, 'inject'), `${lines.join('\n')}\n`);
    },
    install(version: string) {
      writeFileSync(join(box.root, 'version'), `${version} (Claude Code)\n`);
      utimesSync(path, ++installs, installs);
    },
  };
}
