import type { Readable } from 'node:stream';
import { z } from 'zod';
import { SECOND_MS } from '../../../shared/duration.ts';
import type { Way } from '../../../shared/machines.ts';
import { parseJson } from '../../../shared/parse-json.ts';
import { fail, type Failure, ok, type Problem, type Result } from '../../../shared/problem.ts';
import type { Owner } from '../app/owner-record.ts';
import { type Release, thisRelease } from '../app/release.ts';
import { MAX_ANSWER_LENGTH } from '../app/socket-protocol.ts';
import type { Line, LineEnd } from '../process/line.ts';
import { attachTo, explainEnd, toInstall } from './ways.ts';

/** How to reach one supervisor. */
export interface Dialer {
  name: string;
  dial: () => Line;
  explain: (end: LineEnd) => Problem;
  /** The remedy where it runs an older Tickwork. */
  toUpgrade: string;
}

export interface Greeted {
  line: Line;
  owner: Owner;
  /** Takes all that follows the greeting. */
  listen: (listener: (message: unknown) => void) => void;
}

/** Time for ssh, a login shell's profile and a supervisor's start. */
const GREETING_MS = 60 * SECOND_MS;

const welcomeSchema = z.object({
  type: z.literal('welcome'),
  release: z.object({ version: z.string().regex(/^[\w.+-]{1,40}$/), api: z.string() }).optional(),
  owner: z.object({ kind: z.enum(['window', 'run']), pid: z.int() }).optional(),
});

export function dialerOf({ name, way }: { name: string; way: Way }, env: Record<string, string>): Dialer {
  return {
    name,
    dial: () => attachTo(way, env),
    explain: (end) => explainEnd(name, way, end),
    toUpgrade: `Upgrade ${name}: ${toInstall(name, way)}`,
  };
}

/** Waits on a new line for a supervisor of this same release. A failure cuts the line. */
export function awaitGreeting(line: Line, dialer: Dialer, patienceMs = GREETING_MS): Promise<Result<Greeted>> {
  const { promise, resolve } = Promise.withResolvers<Result<Greeted>>();
  const silent = `${dialer.name} did not answer within ${String(patienceMs / SECOND_MS)} seconds.`;
  const timer = setTimeout(() => {
    resolve(fail('machine-unreachable', silent, 'Check that it is up, and that nothing on the way asks a question.'));
  }, patienceMs);
  let listener = (message: unknown): void => {
    const { data: welcome } = welcomeSchema.safeParse(message);
    if (!welcome) return;
    listener = (): void => undefined;
    const { owner = { kind: 'run', pid: 0 }, release } = welcome;
    resolve(refuseRelease(dialer, release) ?? ok({ line, owner, listen: (next) => (listener = next) }));
  };
  readJsonLines(line.output, (message) => listener(message), line.cut);
  void line.ended.then((end) => resolve({ ok: false, problem: dialer.explain(end) }));
  return promise.then((greeted) => {
    clearTimeout(timer);
    if (!greeted.ok) line.cut();
    return greeted;
  });
}

/** What is not JSON is a banner, or the chatter of a shell's profile. */
export function readJsonLines(output: Readable, onMessage: (message: unknown) => void, onTooLong: () => void): void {
  let pending = '';
  output.setEncoding('utf8').on('data', (chunk: string) => {
    const lines = chunk.split('\n');
    lines[0] = pending + (lines[0] ?? '');
    pending = lines.pop() ?? '';
    if (pending.length > MAX_ANSWER_LENGTH) {
      pending = '';
      onTooLong();
    }
    for (const message of lines.map(parseJson)) if (message !== undefined) onMessage(message);
  });
}

function refuseRelease({ name, toUpgrade }: Dialer, there: Release | undefined): Failure | null {
  const here = thisRelease();
  if (there?.version === here.version) {
    if (there.api === here.api) return null;
    return fail('machine-outdated', `${name} runs another build of Tickwork ${here.version}.`, toUpgrade);
  }
  const runs = there ? `Tickwork ${there.version}` : 'an older Tickwork';
  const cause = `${name} runs ${runs}, and this computer has ${here.version}.`;
  const isNewer = there && there.version.localeCompare(here.version, 'en', { numeric: true }) > 0;
  return isNewer
    ? fail('guest-outdated', cause, 'Upgrade Tickwork on this computer.')
    : fail('machine-outdated', cause, toUpgrade);
}
