import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import which from 'which';
import { createCore } from '../../../../electron/core/app/create-core.ts';
import { REAPER_SCRIPT } from '../../../../electron/core/app/supervise-data-folder.ts';
import { createSandbox, type Sandbox } from '../../../support/create-sandbox.ts';
import { bash, calling } from '../../../support/scripts.ts';
import { until } from '../../../support/until.ts';

/** A replaying child answers each of these prompts as the real one did. */
export const PROMPTS = { short: 'Look.', long: 'Write.' };
export const WORDS_PER_REPLY = 500;

const SHORT_TICK = calling([bash('echo "no new messages"')], 'Nothing to do.');

let recording: Promise<unknown> | undefined;

/** Has the sandbox's agents run `child.js` in place of `claude`. Call it before starting the app. */
export async function replayIn(box: Sandbox) {
  const file = box.write('../recording.json', await (recording ??= record()));
  const child = path.join(import.meta.dirname, 'child.js');
  // The system's Node shares no pages with Electron, and so takes nothing off the app's share of them.
  useClaude(box, `exec "${which.sync('node')}" "${child}" "${file}" "$@"`);
}

/** Both directions of the pinned CLI's pipes, under the real supervisor. */
async function record() {
  const box = await createSandbox((request) =>
    request.prompt.includes(PROMPTS.long) ? { text: longReply(), chunkDelayMs: 1 } : SHORT_TICK(request),
  );
  const kept = (name: string) => path.join(box.root, name);
  useClaude(
    box,
    `[ "$1" = --version ] && { "${box.claude}" --version | tee "${kept('version')}"; exit; }
     tee "${kept('stdin')}" | "${box.claude}" "$@" | tee "${kept('stdout')}"`,
  );
  try {
    await tickWithEachPrompt(box);
    const [version, stdin, stdout] = ['version', 'stdin', 'stdout'].map((name) => readFileSync(kept(name), 'utf8'));
    const linesOf = (text: string) =>
      text
        .trimEnd()
        .split('\n')
        .map((line) => JSON.parse(line));
    return { version, stdin: linesOf(stdin), stdout: linesOf(stdout) };
  } finally {
    await box.dispose();
  }
}

async function tickWithEachPrompt({ dataFolder, env, folder }: Sandbox) {
  mkdirSync(dataFolder);
  const options = { reaperScript: REAPER_SCRIPT, supervise: true, attended: false, askLoginShell: false };
  const core = (await createCore({ dataFolder, env, ...options })).value;
  const { call } = core.connect();
  try {
    const definition = { name: 'recorded', folder, prompt: '-', triggers: [], tools: { default: 'allow' } };
    const agentId = (await call('agents.put', definition)).value.agent.id;
    await call('agents.act', { agentId, action: 'resume' });
    for (const [index, prompt] of Object.values(PROMPTS).entries()) {
      await call('prompt.set', { agentId, prompt });
      await call('agents.act', { agentId, action: 'wake' });
      await until(async () => (await call('ticks.list', { agentId })).value[index]);
    }
  } finally {
    await core.close();
  }
}

function useClaude(box: Sandbox, script: string) {
  box.env.TICKWORK_CLAUDE = path.join(box.root, 'claude');
  writeFileSync(box.env.TICKWORK_CLAUDE, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
}

/** Markdown in numbered words, one to a delta, so that each can be looked for on the screen and in the history. */
function longReply() {
  const words = Array.from({ length: WORDS_PER_REPLY }, (_, index) => {
    const word = `~w${index + 1}~`.replaceAll('~', index % 17 === 5 ? '`' : index % 23 === 7 ? '**' : '');
    return index % 50 === 49 ? `${word}.\n\n` : `${word} `;
  });
  return words.join('').trimEnd();
}
