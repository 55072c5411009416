import { once } from 'node:events';
import type { Socket } from 'node:net';
import { createInterface } from 'node:readline';
import type { Command } from 'commander';
import { z } from 'zod';
import { openDataFolder } from '../../core/app/data-folder.ts';
import { readJsonLines } from '../../core/machines/greeting.ts';
import { startOwnCommand } from '../../core/process/own-command.ts';
import { must } from '../failure.ts';
import { endRun, ensureSupervisor, OWN_COMMAND } from '../machines/background-supervisor.ts';
import { printJson } from '../terminal.ts';

const commandSchema = z.object({ type: z.literal('command'), args: z.array(z.string()) });

export function addAttachCommand(program: Command): void {
  program
    .command('attach')
    .description("join stdin and stdout to this machine's supervisor, and start one if there is none")
    .option('--restart', 'first end a `tickwork run` that supervises, as after an upgrade')
    .action(async ({ restart }: { restart?: true }) => {
      const dataFolder = must(openDataFolder(process.env));
      if (restart) await endRun(dataFolder);
      await join(await ensureSupervisor(dataFolder));
    });
}

async function join(socket: Socket): Promise<void> {
  // Whatever a profile has printed may lack its line's end.
  process.stdout.write('\n');
  socket.pipe(process.stdout);
  const guestGone = new Promise((resolve) => {
    process.stdin.once('end', resolve).once('error', resolve);
    process.stdout.once('error', resolve);
  });
  const { promise: done, resolve } = Promise.withResolvers<unknown>();
  let isRunning = false;
  socket.once('close', () => isRunning || resolve(null));
  void guestGone.then(() => socket.end().resume());
  const pass = (message: unknown): void => {
    const { data: command } = commandSchema.safeParse(message);
    if (!command) {
      socket.write(`${JSON.stringify(message)}\n`);
      return;
    }
    isRunning = true;
    socket.destroy();
    process.stdout.write('\n');
    void runCommand(command.args, guestGone).then(resolve);
  };
  readJsonLines(process.stdin, pass, () => socket.destroy());
  await done;
}

/** For what must happen on this machine itself, such as `run` with a folder of it. */
async function runCommand(args: string[], guestGone: Promise<unknown>): Promise<void> {
  const child = startOwnCommand(OWN_COMMAND, args, { env: process.env, stdio: ['ignore', 'pipe', 'pipe'] });
  for (const stream of ['stdout', 'stderr'] as const) {
    const input = child[stream];
    if (input) createInterface({ input }).on('line', (text) => printJson({ type: stream, text }));
  }
  void guestGone.then(() => child.kill('SIGTERM'));
  const [code] = (await once(child, 'close')) as [number | null];
  printJson({ type: 'exit', code: code ?? 1 });
}
