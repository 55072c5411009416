import { createHash } from 'node:crypto';
import type { Readable } from 'node:stream';
import { LONGEST_TIMER_MS } from '../../../shared/duration.ts';
import type { Command, Spawned } from './spawned.ts';
import type { Exit } from './track.ts';

export interface RunCommand extends Command {
  /** `Infinity` for no limit. */
  timeoutMs: number;
  signal?: AbortSignal;
  input?: string;
  /** Both streams as they come, with no limit. */
  onOutput?: (text: string) => void;
}

export interface RunResult extends Exit {
  /** The first `MAX_OUTPUT_BYTES` of each. */
  stdout: string;
  stderr: string;
  /** Whether stdout was longer than that. */
  truncated: boolean;
  /** SHA-256 of all of stdout, so that a change past the cut is still seen. */
  stdoutHash: string;
  timedOut: boolean;
  aborted: boolean;
}

export const MAX_OUTPUT_BYTES = 1024 * 1024;

/** Waits for a short-lived process, and then ends whatever it left running. */
export async function runToEnd(
  spawned: Spawned,
  { timeoutMs, signal, input, onOutput }: Omit<RunCommand, keyof Command>,
): Promise<RunResult> {
  const stdout = collect(spawned.stdout);
  const stderr = collect(spawned.stderr);
  const hash = createHash('sha256');
  spawned.stdout.on('data', (chunk: Buffer) => hash.update(chunk));
  for (const stream of onOutput ? [spawned.stdout, spawned.stderr] : []) {
    const decoder = new TextDecoder();
    stream.on('data', (chunk: Buffer) => onOutput?.(decoder.decode(chunk, { stream: true })));
  }
  spawned.stdin.end(input);

  const cutShort = { timedOut: false, aborted: false };
  const cut = (reason: keyof typeof cutShort) => (): void => {
    cutShort[reason] = true;
    void spawned.end();
  };
  const abort = cut('aborted');
  const timer = setTimeout(cut('timedOut'), Math.min(timeoutMs, LONGEST_TIMER_MS));
  if (signal?.aborted) abort();
  signal?.addEventListener('abort', abort);

  const exit = await spawned.exited;
  clearTimeout(timer);
  signal?.removeEventListener('abort', abort);
  await spawned.end();
  const { text, truncated } = stdout();
  return { ...exit, ...cutShort, stdout: text, truncated, stdoutHash: hash.digest('hex'), stderr: stderr().text };
}

function collect(stream: Readable): () => { text: string; truncated: boolean } {
  const chunks: Buffer[] = [];
  let bytes = 0;
  stream.on('data', (chunk: Buffer) => {
    if (bytes < MAX_OUTPUT_BYTES) chunks.push(chunk);
    bytes += chunk.length;
  });
  return () => ({
    text: Buffer.concat(chunks).toString('utf8', 0, MAX_OUTPUT_BYTES),
    truncated: bytes > MAX_OUTPUT_BYTES,
  });
}
