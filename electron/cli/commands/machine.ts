import { type Command, Option } from 'commander';
import { MENDED_BY_INSTALL, type Way } from '../../../shared/machines.ts';
import { describeProblem, type Problem } from '../../../shared/problem.ts';
import { addMachine } from '../../core/machines/add-machine.ts';
import { dialerOf } from '../../core/machines/greeting.ts';
import type { Machine } from '../../core/machines/machine-list.ts';
import { visitMachine } from '../../core/machines/visit-machine.ts';
import { must, wrongUsage } from '../failure.ts';
import { lineEnvironment, machineList } from '../machines/on-machine.ts';
import { asPlainText, confirm, isoTime, print, printJson, printTable } from '../terminal.ts';

interface AddOptions {
  ssh?: string;
  command?: string;
  install?: true;
}

type Looked = Machine & { problem: Problem | null };

export function addMachineCommands(program: Command): void {
  const machine = program.command('machine').description('add, list and forget other machines that run agents');
  machine
    .command('add <name>')
    .description('connect to a machine, say what it lacks, and keep it')
    .addOption(new Option('--ssh <host>', 'reach it with your own ssh and its configuration').conflicts('command'))
    .option('--command <command>', 'or with a shell command that runs `tickwork attach` there')
    .option('--install', 'where it lacks this version of Tickwork, install that without asking')
    .action(add);
  machine
    .command('ls')
    .description('list the machines, and whether they answer')
    .option('--json', 'print a JSON array')
    .action(list);
  machine
    .command('rm <name>')
    .description('forget a machine; its agents carry on')
    .action((name: string) => {
      must(machineList().remove(name));
      print(`Forgot ${name}. Its agents carry on there.`);
    });
}

async function add(name: string, options: AddOptions): Promise<void> {
  const target = { name, way: wayOf(options), env: await lineEnvironment() };
  let added = await addMachine(machineList(), target, options.install === true);
  if (!added.ok && MENDED_BY_INSTALL.includes(added.problem.code)) {
    const offer = 'Install this version in its ~/.local? A tick that is running there is interrupted.';
    if (await confirm(`${asPlainText(added.problem.cause)} ${offer}`))
      added = await addMachine(machineList(), target, true);
  }
  const problems = must(added);
  print(`Added ${name}. Its agents show in the window, and \`tickwork --on ${name} ls\` lists them.`);
  for (const problem of problems) print(`On ${name}: ${describeProblem(problem)}`, 'warning');
}

function wayOf({ ssh, command }: AddOptions): Way {
  if (ssh !== undefined) return { ssh };
  if (command !== undefined) return { command };
  throw wrongUsage('There is no way to reach it.', 'Give --ssh HOST or --command CMD.');
}

async function list({ json }: { json?: true }): Promise<void> {
  const machines = await Promise.all(must(machineList().all()).map(look));
  if (json) printJson(machines.map(toJson), 2);
  else if (machines.length === 0) print('There are no other machines. Add one with `tickwork machine add`.');
  else printTable(['NAME', 'THROUGH', 'STATE'], machines.map(toRow));
}

async function look(machine: Machine): Promise<Looked> {
  const visit = await visitMachine(dialerOf(machine, await lineEnvironment()));
  if (!visit.ok) return { ...machine, problem: visit.problem };
  await visit.value.close();
  machineList().noteSeen(machine.number, Date.now());
  return { ...machine, lastSeenAt: Date.now(), problem: null };
}

function toJson({ name, way, lastSeenAt, problem }: Looked): object {
  return { name, ...way, state: problem ? 'lost' : 'connected', lastSeenAt: isoTime(lastSeenAt), problem };
}

function toRow({ name, way, lastSeenAt, problem }: Looked): string[] {
  const seen = lastSeenAt === null ? '' : `, last seen ${new Date(lastSeenAt).toLocaleString()}`;
  const state = problem ? `lost${seen}. ${describeProblem(problem)}` : 'connected';
  return [name, 'ssh' in way ? `ssh ${way.ssh}` : way.command, state];
}
