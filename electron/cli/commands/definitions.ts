import path from 'node:path';
import type { Command } from 'commander';
import { readAgentFile } from '../../core/app/read-agent-file.ts';
import { withAgent, withApi } from '../connection.ts';
import { must, mustAccept } from '../failure.ts';
import { hint } from '../machines/hints.ts';
import { chosenMachine } from '../machines/on-machine.ts';
import { print, printError, printJson, shellWord } from '../terminal.ts';

export function addDefinitionCommands(program: Command): void {
  program.command('add <file>').description('add or update an agent from its file, and start nothing').action(add);
  program.command('export <agent>').description("print an agent's file, without its secrets").action(exportAgent);
  program.command('rm <agent>').description('stop an agent and delete it with its history').action(remove);
}

async function add(file: string): Promise<void> {
  const machine = chosenMachine();
  const definition = mustAccept(readAgentFile(file, { isForElsewhere: machine !== null }));
  const agentFile = machine ? undefined : path.resolve(file);
  const { created } = mustAccept(await withApi('edit', (api) => api.call('agents.put', { ...definition, agentFile })));
  const { name, folder } = definition;
  if (!created) {
    print(`Updated ${name}.`);
    return;
  }
  const start = machine ? `resume ${shellWord(name)}` : `run ${shellWord(file)}`;
  print(hint(`Added ${name}, in ${folder}. Start it in the window, or with \`tickwork ${start}\`.`));
}

function exportAgent(name: string): Promise<void> {
  return withAgent('read', name, async (api, { id }) => {
    const { file, leftOut } = must(await api.call('agents.export', { agentId: id }));
    printJson(file, 2);
    if (leftOut.length > 0) printError(`Secrets were left out of: ${leftOut.join(', ')}.`);
  });
}

function remove(name: string): Promise<void> {
  return withAgent('edit', name, async (api, agent) => {
    const { kept } = must(await api.call('agents.remove', { agentId: agent.id }));
    print(`Deleted ${agent.name} and its history. ${kept ?? 'Its folder is untouched.'}`);
  });
}
