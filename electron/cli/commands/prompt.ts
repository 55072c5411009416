import type { Command } from 'commander';
import { withAgent } from '../connection.ts';
import { must } from '../failure.ts';
import { describeWithHints, hint } from '../machines/hints.ts';
import { print, printError } from '../terminal.ts';

export function addPromptCommands(program: Command): void {
  program
    .command('prompt <agent> [text]')
    .description('show the tick prompt, or set it from the next tick on')
    .action((name: string, text?: string) => (text === undefined ? showPrompt(name) : setPrompt(name, text)));
  program.command('say <agent> <text>').description('send one message, after the running tick').action(say);
}

function showPrompt(name: string): Promise<void> {
  // An edit, since a prompt file that changed while the agent was stopped becomes a new version.
  return withAgent('edit', name, async (api, { id }) => {
    const problem = must(await api.call('promptFile.check', { agentId: id }));
    if (problem) printError(describeWithHints(problem));
    print(must(await api.call('agents.get', { agentId: id })).definition.prompt);
  });
}

function setPrompt(name: string, prompt: string): Promise<void> {
  return withAgent('edit', name, async (api, agent) => {
    const { promptVersion } = must(await api.call('prompt.set', { agentId: agent.id, prompt }));
    print(`${agent.name} uses prompt version ${promptVersion} from its next tick.`);
  });
}

function say(name: string, text: string): Promise<void> {
  return withAgent('act', name, async (api, agent) => {
    must(await api.call('agents.say', { agentId: agent.id, text }));
    print(hint(`Sent to ${agent.name}. \`tickwork log\` shows the reply.`));
  });
}
