import { spawn, spawnSync } from 'node:child_process';
import { constants } from 'node:os';
import { ROOT } from './paths.js';

const FORWARDED_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGBREAK'];
const STDERR = 2;

/** A failure that the person at the terminal can mend. It is shown without a stack. */
export class ScriptError extends Error {}

/** Runs a script's body and exits with the code that it returns. */
export async function main(body) {
  try {
    process.exitCode = (await body()) ?? 0;
  } catch (error) {
    if (!(error instanceof ScriptError)) throw error;
    console.error(error.message);
    process.exitCode = 1;
  }
}

/** Whether an exit code from `runInForeground` means that the person at the terminal wants no more. */
export function isInterruption(code) {
  return [constants.signals.SIGINT, constants.signals.SIGTERM].includes(code - 128);
}

/** Progress goes to stderr, so that a command's own output can be piped. */
export function announce(step) {
  console.error(`> ${step}`);
}

/** Runs one step of the set-up in the checkout, with its output in view. */
export function runStep(command, args, options = {}) {
  const { status, error } = spawnSync(command, args, { cwd: ROOT, stdio: ['ignore', STDERR, STDERR], ...options });
  if (status === 0) return;
  const reason = error?.message ?? 'see its output above';
  throw new ScriptError(`\`${[command, ...args].join(' ')}\` failed: ${reason}.`);
}

/** Runs a program in this one's place: it gets the terminal and the signals, and its exit code is returned. */
export function runInForeground(command, args, options = {}) {
  const child = spawn(command, args, { stdio: 'inherit', ...options });
  // Windows gives Ctrl-C to the child itself, and there any signal from here would kill it outright.
  const forward = (signal) => process.platform === 'win32' || child.kill(signal);
  for (const signal of FORWARDED_SIGNALS) process.on(signal, forward);
  return new Promise((resolve, reject) => {
    child.once('error', (error) => reject(new ScriptError(`${command} could not be started: ${error.message}.`)));
    child.once('exit', (code, signal) => resolve(code ?? 128 + constants.signals[signal]));
  }).finally(() => {
    for (const signal of FORWARDED_SIGNALS) process.off(signal, forward);
  });
}
