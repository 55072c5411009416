import blank from '../../resources/templates/blank.json' with { type: 'json' };
import failingTests from '../../resources/templates/failing-tests.json' with { type: 'json' };
import inbox from '../../resources/templates/inbox.json' with { type: 'json' };
import pullRequests from '../../resources/templates/pull-requests.json' with { type: 'json' };
import queue from '../../resources/templates/queue.json' with { type: 'json' };
import { explainIssues } from '../explain-issues.ts';
import { fail, ok, type Result } from '../problem.ts';
import { type AgentDefinition, definitionSchema } from './definition.ts';

/** Words in a template's file that differ from one project to the next. */
export interface Blank {
  label: string;
  hint: string;
  sample: string;
  /** Left empty, it takes its key out of the file. */
  isOptional?: true;
}

export interface Template {
  label: string;
  blurb: string;
  /** Its gate and its scope, in words. */
  gate: string;
  scope: string;
  blanks: Blank[];
  /** Its gate is written for sh, and on Windows a gate runs in cmd.exe. */
  needsPosixShell?: true;
  /** An agent file, which `tickwork add` takes too. */
  file: object;
}

/** The blank that the folder's own test command fills, where one is found. */
export const TEST_COMMAND_SAMPLE = 'npm test';

export const TEMPLATES = {
  inbox: {
    label: 'Inbox',
    blurb: 'Reads and answers the messages that one of your MCP servers lists.',
    gate: 'The model is called only when the list is not empty.',
    scope: 'List messages and read its folder; ask before other server calls',
    blanks: [
      {
        label: 'Tool that lists waiting messages',
        hint: 'mcp__SERVER__TOOL, for a server in the folder’s .mcp.json.',
        sample: 'mcp__inbox__list_dms',
      },
    ],
    file: inbox,
  },
  queue: {
    label: 'Queue folder',
    blurb: 'Does each task that lands in queue/, and writes its result to done/.',
    gate: 'The model is called only when a task has no result yet.',
    scope: 'Read its folder and write in done/; ask for the rest',
    blanks: [],
    needsPosixShell: true,
    file: queue,
  },
  'failing-tests': {
    label: 'Failing tests',
    blurb: 'Fixes failing tests on a branch of its own, in a git worktree.',
    gate: 'It works until the tests pass, and is then done.',
    scope: 'Edit its worktree, run the tests and commit; no git push',
    blanks: [
      {
        label: 'Test command',
        hint: 'It runs in the sandbox. Once it passes, the agent is done.',
        sample: TEST_COMMAND_SAMPLE,
      },
      { label: 'Set-up command', hint: 'Optional. Runs once in the new worktree.', sample: 'npm ci', isOptional: true },
    ],
    file: failingTests,
  },
  'pull-requests': {
    label: 'Pull-request review',
    blurb: 'Reviews the pull requests that wait for you, in a git worktree.',
    gate: 'The model is called only when that list changes. It needs gh, signed in: its sandbox opens ~/.config/gh and api.github.com.',
    scope: 'Read pull requests and its worktree; ask before posting',
    blanks: [],
    file: pullRequests,
  },
  blank: {
    label: 'Blank',
    blurb: 'Your own prompt, on an interval.',
    gate: 'Every tick calls the model until you add a gate, under Triggers.',
    scope: 'Read its folder, and ask for the rest',
    blanks: [],
    file: blank,
  },
} satisfies Record<string, Template>;

export type TemplateId = keyof typeof TEMPLATES;

/** Those that can work on this system. */
export function templateIds({ isWindows }: { isWindows: boolean }): TemplateId[] {
  const usable = Object.entries<Template>(TEMPLATES).filter(
    ([, { needsPosixShell }]) => !(isWindows && needsPosixShell),
  );
  return usable.map(([id]) => id as TemplateId);
}

/** The template's agent, yet to be named and placed. `answers` replace the samples that they are keyed by. */
export function fillTemplate({ file, blanks }: Template, answers: Record<string, string>): Result<AgentDefinition> {
  const answerTo = (sample: string): string => answers[sample]?.trim() ?? sample;
  const empty = blanks.find(({ sample, isOptional }) => !isOptional && answerTo(sample) === '');
  if (empty) return fail('bad-input', `“${empty.label}” is empty.`, `Write one, such as ${empty.sample}.`);

  // In one pass, since an answer may hold another's sample.
  const samples = new RegExp(blanks.map(({ sample }) => sample).join('|'), 'g');
  const filled = JSON.parse(JSON.stringify(file), (_key, value: unknown) =>
    typeof value === 'string' ? value.replaceAll(samples, answerTo) || undefined : value,
  ) as object;
  const parsed = definitionSchema.safeParse({ ...filled, name: '-', folder: '-' });
  if (parsed.success) return ok({ ...parsed.data, name: '', folder: '' });
  const [mistake] = explainIssues(definitionSchema, parsed.error.issues);
  return fail('bad-input', `That does not fit the template (${mistake?.message ?? ''}).`, 'Correct it and try again.');
}
