import type { Command } from 'commander';
import { describeSize, estimateTokens, PART_NAMES, partsOf, wholeText } from '../../../shared/tick-text.ts';
import { withAgent } from '../connection.ts';
import { must, parseCount } from '../failure.ts';
import { print, printError, printJson } from '../terminal.ts';

export function addPreviewCommand(program: Command): void {
  program
    .command('preview')
    .argument('<agent>')
    .argument('[tick]', 'an id from `ticks --json`, to see what that tick was sent', parseCount)
    .description('print the text that the next tick would send, without calling the model')
    .option('--json', 'print the text and its parts as JSON')
    .action(preview);
}

function preview(name: string, entryId: number | undefined, options: { json?: true }): Promise<void> {
  return withAgent('read', name, async (api, { id: agentId }) => {
    const { unknowns, ...sent } =
      entryId === undefined
        ? must(await api.call('tick.preview', { agentId }))
        : { ...must(await api.call('tick.text', { agentId, entryId })), unknowns: [] };
    const [text, parts] = [wholeText(sent), partsOf(sent)];
    if (options.json) {
      printJson({ text, tokens: estimateTokens(text), parts, unknowns }, 2);
      return;
    }
    // The marks go to stderr, so that a file or a pipe gets the text alone.
    for (const [index, part] of parts.entries()) {
      if (index > 0) print('');
      printError(`── ${PART_NAMES[part.kind]} ──`);
      print(part.text);
    }
    printError([`\nIn all, ${describeSize(text)}.`, ...unknowns].join(' '));
  });
}
