import { randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { AgentInput } from '../../shared/agent/definition.ts';
import { fillTemplate, TEMPLATES, TEST_COMMAND_SAMPLE } from '../../shared/agent/templates.ts';
import { MINUTE_MS } from '../../shared/duration.ts';
import { oneLine } from '../../shared/format.ts';
import { runTrusted } from '../core/process/run-trusted.ts';
import type { MessageReply, ToolCall } from './model-reply.ts';
import type { ModelRequest } from './model-request.ts';

const SLUG = "tr 'A-Z ' 'a-z-'";

const FILES = {
  'slug.sh': `# Turns a title into a part of a web address.\n${SLUG}\n`,
  'test/words.txt': 'Hello|hello\nHello World|hello-world\nTop 10 Tips|top-10-tips\n',
  'test/punctuation.txt': 'Hello, World!|hello-world\nWhy Not?|why-not\n',
  'test.sh': `cat \${1:-test/*.txt} | {
  failed=0
  while IFS='|' read -r title wanted; do
    got=$(echo "$title" | sh slug.sh)
    if [ "$got" = "$wanted" ]; then echo "ok    $title"; else echo "FAIL  $title gave $got, not $wanted"; failed=1; fi
    sleep 0.2
  done
  exit $failed
}
`,
};

const GIT_STEPS = [
  ['init', '--quiet'],
  ['add', '--all'],
  ['-c', 'user.name=Demo', '-c', 'user.email=demo@example.com', 'commit', '--quiet', '--message=Make slugs'],
];

/** The Failing tests template on a small repository. Null where there is no git, or no `sh` for its tests. */
export async function failingTestsAgent(env: Record<string, string>): Promise<AgentInput | null> {
  const template = fillTemplate(TEMPLATES['failing-tests'], { [TEST_COMMAND_SAMPLE]: 'sh test.sh' });
  if (!template.ok) throw new Error(template.problem.cause);
  if (process.platform === 'win32' || env.HOME === undefined) return null;
  const folder = path.join(env.HOME, 'blog');
  mkdirSync(path.join(folder, 'test'), { recursive: true });
  for (const [name, text] of Object.entries(FILES)) writeFileSync(path.join(folder, name), text);

  for (const args of GIT_STEPS) {
    const { code } = await runTrusted({ file: 'git', args, cwd: folder, env, timeoutMs: MINUTE_MS }, randomUUID());
    if (code !== 0) return null;
  }
  return {
    ...template.value,
    name: 'failing-tests',
    folder,
    worktree: true,
    triggers: [{ every: '3s' }],
    // Those that pass already, and must go on passing.
    check: { command: 'sh test.sh test/words.txt' },
  };
}

/** Its first fix breaks what worked. Once it has been shown that, it finds the right one. */
export function failingTestsReply({ prompts, toolResults }: ModelRequest): MessageReply {
  const refused = toolResults.find(({ isError }) => isError);
  if (refused) return { text: `I could not go on, because ${refused.name} answered: ${oneLine(refused.text, 200)}` };
  const hasLearned = prompts.some((prompt) => prompt.includes('source="check"'));
  const steps: ToolCall[] = [
    { name: 'Read', input: { file_path: 'slug.sh' } },
    {
      name: 'Edit',
      input: {
        file_path: 'slug.sh',
        old_string: SLUG,
        new_string: `${SLUG} | tr -cd '${hasLearned ? 'a-z0-9-' : 'a-z-'}'`,
      },
    },
  ];
  const step = steps[toolResults.length];
  if (step) return { toolCalls: [step] };
  return {
    text: hasLearned
      ? 'My first fix dropped the digits too. This one drops only the punctuation.'
      : 'Fixed: a slug now keeps only letters and dashes. All done!',
  };
}
