import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { Socket } from 'node:net';
import type { Readable } from 'node:stream';
import { markerVariable, TRUSTED_SERIAL } from './marker.ts';
import { quote } from './quote.ts';
import type { TrustedCommand, TrustedResult } from './run-trusted.ts';
import type { Exit } from './track.ts';

const CODE_DIGITS = 3;
const NOT_FOUND = 127;

/** A shell that waits to start trusted commands, one at a time. */
export class StandbyShell {
  isAlive = true;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #gone: Promise<Exit>;
  #onGone: ((exit: Exit) => void) | null = null;

  constructor(spawnerId: string) {
    const env = { [markerVariable(spawnerId)]: TRUSTED_SERIAL };
    // A group of its own keeps a terminal's Ctrl-C from it, and lets its command be ended with it.
    const child = (this.#child = spawn('/bin/sh', ['-s', 'tickwork-standby'], { cwd: '/', env, detached: true }));
    this.#gone = new Promise((resolve) => {
      child.on('error', ({ message }) => resolve({ code: null, signal: null, error: message }));
      child.on('exit', (code, signal) => resolve({ code: code === 0 ? null : code, signal, error: null }));
    });
    void this.#gone.then((exit) => {
      this.isAlive = false;
      this.#killGroup();
      this.#onGone?.(exit);
    });
    // One that could not be started may have no pipes.
    if (child.pid === undefined) return;
    child.stdin.on('error', () => undefined);
    child.unref();
    for (const pipe of [child.stdout, child.stderr]) if (pipe instanceof Socket) pipe.unref();
  }

  async run(command: TrustedCommand): Promise<TrustedResult> {
    const { pid, stdin, stdout, stderr } = this.#child;
    const cutOff = (exit: Exit): TrustedResult => ({ ...exit, stdout: Buffer.alloc(0), stderr: '' });
    if (pid === undefined) return cutOff(await this.#gone);
    const mark = randomUUID();
    // It also keeps this process alive meanwhile.
    const timer = setTimeout(() => void this.end(), command.timeoutMs);
    stdin.write(scriptFor(command, mark));
    const result = await new Promise<TrustedResult>((resolve) => {
      this.#onGone = (exit) => resolve(cutOff(exit));
      void Promise.all([readUpTo(mark, stdout), readUpTo(mark, stderr)]).then(([output, complaint]) => {
        const exit = exitOf(Number(output.subarray(-CODE_DIGITS).toString()), command.file);
        resolve({ ...exit, stdout: output.subarray(0, -CODE_DIGITS), stderr: complaint.toString() });
      });
    });
    this.#onGone = null;
    clearTimeout(timer);
    return result;
  }

  async end(): Promise<void> {
    if (this.isAlive) this.#killGroup();
    this.isAlive = false;
    this.#child.ref();
    await this.#gone;
  }

  #killGroup(): void {
    try {
      if (this.#child.pid !== undefined) process.kill(-this.#child.pid, 'SIGKILL');
    } catch {
      // Nothing is left of it.
    }
  }
}

/** The mark ends both outputs, and the exit code comes just before it. */
function scriptFor({ file, args, cwd, env, input = '' }: TrustedCommand, mark: string): string {
  const steps = [
    `cd ${quote(cwd)}`,
    ...Object.entries(env).map(([name, value]) => `export ${quote(`${name}=${value}`)}`),
    `exec ${[file, ...args].map(quote).join(' ')}`,
  ];
  const start = `(${steps.join(' && ')})`;
  const bytes = Array.from(Buffer.from(input), (byte) => `\\${byte.toString(8)}`).join('');
  const fed = bytes === '' ? `${start} </dev/null` : `printf '${bytes}' | ${start}`;
  return `${fed}; printf %0${String(CODE_DIGITS)}d${mark} $?; printf ${mark} >&2\n`;
}

function exitOf(code: number, file: string): Exit {
  return code === NOT_FOUND
    ? { code: null, signal: null, error: `spawn ${file} ENOENT` }
    : { code, signal: null, error: null };
}

function readUpTo(mark: string, stream: Readable): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let tail = '';
  return new Promise((resolve) => {
    stream.on('data', function collect(chunk: Buffer): void {
      chunks.push(chunk);
      tail = (tail + chunk.subarray(-mark.length).toString('latin1')).slice(-mark.length);
      if (tail !== mark) return;
      stream.off('data', collect);
      resolve(Buffer.concat(chunks).subarray(0, -mark.length));
    });
  });
}
