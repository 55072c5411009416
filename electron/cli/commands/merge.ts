import { type Command, Option } from 'commander';
import type { ApiClient } from '../../../shared/api/contract.ts';
import type { MergeReport } from '../../../shared/api/merge.ts';
import { counted } from '../../../shared/format.ts';
import { describeMerge, describeUpdate } from '../../../shared/merge-words.ts';
import type { AgentStatus } from '../../../shared/status.ts';
import { withAgent } from '../connection.ts';
import { CommandFailure, must } from '../failure.ts';
import { print, printError, printJson, shellWord } from '../terminal.ts';

interface Options {
  squash?: true;
  update?: true;
  resolve?: true;
  pullRequest?: true;
  json?: true;
}

export function addMergeCommand(program: Command): void {
  program
    .command('merge <agent>')
    .description("bring the work in an agent's worktree into your branch")
    .option('--squash', 'as one commit')
    .addOption(new Option('--update', 'the other way: bring your branch into the worktree').conflicts('squash'))
    .addOption(new Option('--resolve', 'ask the agent to resolve what stops a merge').conflicts(['squash', 'update']))
    .addOption(
      new Option('--pull-request', 'push its branch and open a pull request').conflicts([
        'squash',
        'update',
        'resolve',
      ]),
    )
    .option('--json', 'print a JSON object')
    .action((name: string, options: Options) =>
      withAgent(options.resolve ? 'act' : 'edit', name, (api, agent) => {
        if (agent.workingSince !== null && !options.json)
          print(`Waiting for ${agent.name} to end its turn. Ctrl-C withdraws this.`, 'faint');
        if (options.resolve) return askToResolve(api, agent, options);
        return options.pullRequest ? openPullRequest(api, agent, options) : merge(api, agent, options);
      }),
    );
}

async function merge(api: ApiClient, { id: agentId, name }: AgentStatus, options: Options): Promise<void> {
  const { update = false, squash = false, json } = options;
  const request = { agentId, whileConnected: true };
  const report = must(
    await (update ? api.call('merge.update', request) : api.call('merge.run', { ...request, squash })),
  );
  if (json) printJson(report, 2);
  if (!report.isDone) throw blocked(report, name, update ? 'the worktree' : 'your checkout');
  if (json) return;
  print(`${update ? describeUpdate(report) : describeMerge(report)}.`);
  for (const warning of report.warnings) printError(warning);
}

function blocked({ conflicts, overlaps }: MergeReport, name: string, receiver: string): CommandFailure {
  const section = (heading: string, files: string[]): string[] =>
    files.length === 0 ? [] : [heading, ...files.map((file) => `  ${file}`)];
  const cause = [
    ...section('Both branches changed these files:', conflicts),
    ...section(`These are not committed in ${receiver}, and would be overwritten:`, overlaps),
    'Nothing was changed.',
  ].join('\n');
  const remedy =
    conflicts.length > 0
      ? `Ask the agent to resolve it with \`tickwork merge ${shellWord(name)} --resolve\`.`
      : 'Commit, stash or move those files, then try again.';
  return new CommandFailure({ code: 'conflict', cause, remedy });
}

async function askToResolve(api: ApiClient, { id, name }: AgentStatus, { json }: Options): Promise<void> {
  const asked = must(await api.call('merge.askToResolve', { agentId: id, whileConnected: true }));
  if (json) printJson(asked, 2);
  else print(`Asked ${name} to resolve ${counted(asked.files.length, 'file')}. Merge again once it has answered.`);
}

async function openPullRequest(api: ApiClient, { id }: AgentStatus, { json }: Options): Promise<void> {
  const opened = must(await api.call('merge.openPullRequest', { agentId: id, whileConnected: true }));
  if (json) printJson(opened, 2);
  else print(opened.url);
}
