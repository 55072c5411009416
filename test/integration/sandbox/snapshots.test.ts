import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { confined, linuxTest as test } from '../../support/confined.ts';
import { git } from '../../support/git.ts';
import { bash } from '../../support/scripts.ts';
import { until } from '../../support/until.ts';

const WAITS = bash('echo > running; until [ -e go ]; do sleep 0.05; done', { run_in_background: true });

test.for(['a plain folder', 'a repository'])(
  "in %s, a background command's placeholders are no changes, and are forgotten when it ends",
  async (kind) => {
    const { box, app, start } = await confined();
    const excludes = join(box.folder, '.git/info/exclude');
    if (kind === 'a repository') {
      git(box.folder, 'init');
      git(box.folder, 'config', 'core.hooksPath', 'tools/hooks');
      writeFileSync(excludes, 'mine\n');
    }
    writeFileSync(join(box.folder, 'marker'), '', { mode: 0o444 });
    box.write('.gitignore', 'mark*');
    const agent = await start({ clear: 'never' });
    const changesOf = async (entryId) => {
      const listed = await app.call('changes.list', { agentId: agent.id, scope: { kind: 'turn', entryId } });
      return [...listed.files, ...listed.notCovered].map(({ path }) => path);
    };

    const { tick } = await agent.run(WAITS, 'until [ -e running ]; do sleep 0.05; done; rm -f marker');
    expect(existsSync(join(box.folder, '.bashrc'))).toBe(true);
    expect(await changesOf(tick.id)).toEqual(['marker', 'running']);

    box.model.script = () => 'Done.';
    box.write('go', '');
    const { entry } = await until(async () =>
      (await agent.entries()).find(({ entry }) => entry.kind === 'background' && entry.changes),
    );
    expect((await changesOf(entry.id)).filter((path) => path !== 'go')).toEqual([]);
    if (kind === 'a repository') expect(readFileSync(excludes, 'utf8')).toBe('mine\n');
  },
);
