import { oneLine } from '../../shared/format.ts';
import { failingTestsReply } from './failing-tests.ts';
import type { MessageReply } from './model-reply.ts';
import type { ModelRequest, ToolResult } from './model-request.ts';
import { shopReply } from './shop.ts';
import { supportReply } from './support-script.ts';

/** The demo's model. It picks a job by the words of the prompt, and each step by the tool results so far. */
export function demoReply(request: ModelRequest): MessageReply {
  const { prompt, prompts, toolResults } = request;
  if (prompt.includes('`sh test.sh`')) return failingTestsReply(request);
  if (prompt.startsWith('About '))
    return { text: 'Thank you. A real model would act on your comment, but I am a script.' };
  if (/\btidy\b/i.test(prompt)) return shopReply(prompts.length === 1, toolResults);
  if (/list_dms|inbox/i.test(prompt)) return supportReply(prompt, toolResults);
  if (/\bcsv\b/i.test(prompt)) return salesReply(toolResults);
  if (/backup/i.test(prompt)) return backupReply(toolResults);
  return {
    text: [
      `You wrote: “${oneLine(prompt, 200)}”`,
      'I am a script and not a model, so I know four jobs: the **inbox**, **CSV** files, the **backup** log, and to **tidy** the shop.',
    ].join('\n\n'),
  };
}

function salesReply(results: ToolResult[]): MessageReply {
  const refused = results.find(({ isError }) => isError);
  if (refused) return { text: `I could not go on, because ${refused.name} answered: ${oneLine(refused.text, 200)}` };
  const [queued, summarised] = ['queue/*.csv', 'summaries/*.md'].map((pattern) =>
    results.find(({ input }) => input.pattern === pattern),
  );
  if (!queued || !summarised) {
    return { toolCalls: ['queue/*.csv', 'summaries/*.md'].map((pattern) => ({ name: 'Glob', input: { pattern } })) };
  }

  const fresh = stemsIn(queued.text).filter((stem) => !stemsIn(summarised.text).includes(stem));
  if (fresh.length === 0) return { text: 'Every file in the queue has its summary.' };
  const reads = results.filter(({ name }) => name === 'Read');
  if (reads.length === 0) {
    return { toolCalls: fresh.map((stem) => ({ name: 'Read', input: { file_path: `queue/${stem}.csv` } })) };
  }

  const totals = reads.map(({ input, text }) => ({
    stem: stemsIn(String(input.file_path))[0] ?? '',
    total: [...text.matchAll(/,(\d+)$/gm)].reduce((sum, [, amount]) => sum + Number(amount), 0),
  }));
  if (!results.some(({ name }) => name === 'Write')) {
    return {
      toolCalls: totals.map(({ stem, total }) => ({
        name: 'Write',
        input: { file_path: `summaries/${stem}.md`, content: `# ${stem}\n\nTotal: ${total}\n` },
      })),
    };
  }
  const rows = totals.map(({ stem, total }) => `| ${stem}.csv | ${total} |`);
  return { text: ['Summarised the new sales.', '', '| File | Total |', '|---|---|', ...rows].join('\n') };
}

function backupReply([log]: ToolResult[]): MessageReply {
  if (!log) return { toolCalls: [{ name: 'Read', input: { file_path: 'backup.log' } }] };
  if (log.isError) return { text: `I could not read the log: ${oneLine(log.text, 200)}` };
  const [, number, result] = [...log.text.matchAll(/backup (\d+) (.*)/g)].at(-1) ?? [];
  if (number === undefined || result === undefined) return { text: 'No backup has been logged since I last looked.' };
  return { text: result === 'ok' ? `Backup ${number} succeeded.` : `**Backup ${number} needs you.** ${result}.` };
}

function stemsIn(paths: string): string[] {
  return [...paths.matchAll(/([\w-]+)\.(?:csv|md)$/gm)].map(([, stem = '']) => stem);
}
