import type { Command } from 'commander';
import { describeProblem } from '../../../shared/problem.ts';
import { withAgent } from '../connection.ts';
import { must } from '../failure.ts';
import { print, printError, printJson } from '../terminal.ts';

export function addWebhookCommand(program: Command): void {
  program
    .command('webhook <agent>')
    .description("show the URL and the token of an agent's webhook")
    .option('--json', 'print {url, token}')
    .option('--rotate', 'replace the token; the old one stops working')
    .action(showWebhook);
}

function showWebhook(name: string, { json, rotate }: { json?: true; rotate?: true }): Promise<void> {
  // Even to show them is an edit, since the port and the token are chosen at the first asking.
  return withAgent('edit', name, async (api, { id }) => {
    const webhook = must(await api.call(rotate ? 'webhook.rotate' : 'webhook.get', { agentId: id }));
    const { url, token, curl, ghInstall, ghForward, problem } = webhook;
    if (json) printJson({ url, token }, 2);
    else print(`URL    ${url}\nToken  ${token}\n\nTry it:\n  ${curl}\n\nFrom GitHub:\n  ${ghInstall}\n  ${ghForward}`);
    if (problem) printError(describeProblem(problem));
  });
}
