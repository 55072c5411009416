import { spawn } from 'node:child_process';
import type { Readable, Writable } from 'node:stream';
import { sendSignal } from './sweep.ts';

export interface LineCommand {
  file: string;
  args: string[];
  /** `file` is a command line for the system's shell. */
  shell: boolean;
}

export interface LineEnd {
  code: number | null;
  /** The end of its stderr, or why it did not start. */
  complaint: string;
}

/** A two-way connection. Writing to one that has ended is no error. */
export interface Line {
  input: Writable;
  output: Readable;
  ended: Promise<LineEnd>;
  cut: () => void;
}

const COMPLAINT_LENGTH = 2000;
/** What it left behind, such as ssh's shared connection, may hold its pipes open for good. */
const DRAIN_MS = 500;

/**
 * A program such as ssh, whose stdin and stdout lead elsewhere. It is not marked for the reaper, since what it starts
 * is meant to outlive it. It ends by itself when this process does, at the end of its stdin.
 */
export function openLine({ file, args, shell }: LineCommand, env: Record<string, string>): Line {
  const isWindows = process.platform === 'win32';
  // In a session of its own it has no terminal on which to wait for a password.
  const child = spawn(file, args, { env, shell, detached: !isWindows, windowsHide: true });
  let complaint = '';
  child.stdin.on('error', () => undefined);
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    complaint = (complaint + text).slice(-COMPLAINT_LENGTH);
  });
  const ended = new Promise<LineEnd>((resolve) => {
    child.on('error', (error) => resolve({ code: null, complaint: error.message }));
    child.once('close', (code) => resolve({ code, complaint }));
    child.once('exit', (code) => setTimeout(() => resolve({ code, complaint }), DRAIN_MS).unref());
  });
  function cut(): void {
    child.stdin.destroy();
    if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
    sendSignal(isWindows ? child.pid : -child.pid, 'SIGKILL');
  }
  return { input: child.stdin, output: child.stdout, ended, cut };
}
