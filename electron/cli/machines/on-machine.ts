import { z } from 'zod';
import { openDataFolder } from '../../core/app/data-folder.ts';
import { awaitGreeting, type Dialer, dialerOf } from '../../core/machines/greeting.ts';
import { MachineList } from '../../core/machines/machine-list.ts';
import { childEnvironment } from '../../core/process/environment.ts';
import { CommandFailure, must, wrongUsage } from '../failure.ts';
import { print, printError } from '../terminal.ts';
import { untilStopped } from '../until-stopped.ts';
import { aimHintsAt } from './hints.ts';

/** These concern the machine's own files and processes, so the command itself runs there. All others use its API. */
const RUN_THERE = ['run', 'service'];
const ONLY_HERE = ['attach', 'demo', 'machine'];

const outputSchema = z.union([
  z.object({ type: z.enum(['stdout', 'stderr']), text: z.string() }),
  z.object({ type: z.literal('exit'), code: z.int().min(0).max(255) }),
]);

let chosen: Dialer | null = null;

/** Ends a command that has run on another machine, and has said there all that it had to say. */
export class RanThere extends Error {
  readonly exitCode: number;

  constructor(exitCode: number) {
    super('The command has run on another machine.');
    this.exitCode = exitCode;
  }
}

/** The machine of `--on`. */
export function chosenMachine(): Dialer | null {
  return chosen;
}

export function machineList(): MachineList {
  return new MachineList(must(openDataFolder(process.env)));
}

export function lineEnvironment(): Promise<Record<string, string>> {
  return childEnvironment(process.env, { askLoginShell: false });
}

/** Before the command that `args` begin with. */
export async function chooseMachine(name: string, args: string[]): Promise<void> {
  const [command = ''] = args;
  if (command === '' || ONLY_HERE.includes(command)) {
    const what = command === '' ? 'The window shows every machine, and' : `\`${command}\``;
    throw wrongUsage(`${what} takes no --on.`, 'Leave it out.');
  }
  chosen = dialerOf(must(machineList().find(name)), await lineEnvironment());
  aimHintsAt(name);
  if (RUN_THERE.includes(command)) throw new RanThere(await runThere(chosen, [`--known-as=${name}`, ...args]));
}

async function runThere(dialer: Dialer, args: string[]): Promise<number> {
  const { line, listen } = must(await awaitGreeting(dialer.dial(), dialer));
  const { promise, resolve } = Promise.withResolvers<number | null>();
  listen((message) => {
    const { data: output } = outputSchema.safeParse(message);
    if (output?.type === 'exit') resolve(output.code);
    else if (output) (output.type === 'stdout' ? print : printError)(output.text);
  });
  line.input.write(`${JSON.stringify({ type: 'command', args })}\n`);
  void untilStopped().then(() => line.input.end());
  void line.ended.then(() => resolve(null));
  const exitCode = await promise.finally(line.cut);
  if (exitCode !== null) return exitCode;
  throw new CommandFailure({
    code: 'connection-lost',
    cause: `The connection to ${dialer.name} was lost, which ends the command there as Ctrl-C would.`,
    remedy: `\`tickwork --on ${dialer.name} ls\` shows how things stand.`,
  });
}
