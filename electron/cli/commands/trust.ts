import type { Command } from 'commander';
import type { TrustReview } from '../../../shared/scope/trust-review.ts';
import { withAgent, withApi, findAgent } from '../connection.ts';
import { CommandFailure, must } from '../failure.ts';
import { confirm, print, shellWord, type Tone } from '../terminal.ts';

const LINE_TONES: Record<string, Tone> = { '+': 'good', '-': 'error' };
/** Left out or obeyed, these would let a file show something other than what it runs. */
const INVISIBLE = /(?!\t)[\p{Cc}\p{Cf}]/gu;

export function addTrustCommand(program: Command): void {
  program
    .command('trust <agent>')
    .description("show what changed in the folder's servers and hooks, and accept it")
    .option('--yes', 'accept without asking')
    .action((name: string, { yes = false }: { yes?: boolean }) => trust(name, yes));
}

async function trust(name: string, yes: boolean): Promise<void> {
  // In two visits, so that the data folder is not locked while a person reads.
  const review = await withApi('read', async (api) => {
    const { id } = await findAgent(api, name);
    return must(await api.call('trust.review', { agentId: id }));
  });
  if (review === null) {
    print(`Nothing in the folder of ${name} waits for approval.`);
    return;
  }

  printReview(review);
  if (!yes && !(await confirm('Let all of this run?'))) {
    const remedy = `To accept it, run \`tickwork trust ${shellWord(name)} --yes\`.`;
    throw new CommandFailure({ code: 'not-accepted', cause: 'Nothing was accepted.', remedy });
  }
  await withAgent('edit', name, async (api, { id }) => {
    must(await api.call('trust.accept', { agentId: id, token: review.token }));
  });
  print('Accepted.');
}

function printReview({ summary, items, diffs, ruleChanges }: TrustReview): void {
  print(visible(summary));
  // A diff alone may not show it: a server that is switched on changes in one line.
  for (const { file, kind, name, detail } of items) {
    print(`\n${visible(`${file}: ${kind} ${name}`)}`, 'strong');
    for (const line of detail.split('\n')) print(`  ${visible(line)}`);
  }
  for (const { file, hunks } of diffs) {
    print(`\n${visible(file)}`, 'strong');
    for (const { newStart, lines } of hunks) {
      print(`@@ line ${newStart}`, 'faint');
      for (const line of lines) print(visible(line), LINE_TONES[line.charAt(0)]);
    }
  }
  for (const { text, isLoss } of ruleChanges) print(`\n${visible(text)}`, isLoss ? 'error' : 'strong');
  print('');
}

function visible(text: string): string {
  return text.replace(INVISIBLE, (character) => `\\u{${(character.codePointAt(0) ?? 0).toString(16)}}`);
}
