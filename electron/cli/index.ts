import { runProgram } from './program.ts';

/** What a shell reports for a process that was killed. */
const KILLED_EXIT_CODE = 137;

dieWithLauncher();
const exitCode = await runProgram(process.argv.slice(2));
// Output to a pipe is written later, and exiting would cut it short.
await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write('', done))));
process.exit(exitCode);

/** Under an old Node, the process that people kill is scripts/tickwork.js. The reaper then ends the children, as in any crash. */
function dieWithLauncher(): void {
  if (!process.send) return;
  const die = (): never => process.exit(KILLED_EXIT_CODE);
  if (!process.connected) die();
  process.once('disconnect', die);
}
