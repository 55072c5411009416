import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fail, ok, type Result } from '../../../shared/problem.ts';
import { lastWords } from '../../core/machines/ways.ts';
import { openLine } from '../../core/process/line.ts';
import type { Manager, Service } from './managers.ts';

type Env = Record<string, string>;

/** Answers whether it also runs while the user is logged out. */
export async function installService(manager: Manager, service: Service, env: Env): Promise<Result<boolean>> {
  if (existsSync(manager.file)) await run([manager.stop], env);
  mkdirSync(path.dirname(manager.file), { recursive: true });
  writeFileSync(manager.file, manager.describe(service));
  const started = await run(manager.start, env);
  if (started.ok) return ok(manager.linger !== null && (await run([manager.linger], env)).ok);
  rmSync(manager.file);
  return started;
}

/** Answers whether there was one. */
export async function removeService(manager: Manager, env: Env): Promise<Result<boolean>> {
  if (!existsSync(manager.file)) return ok(false);
  const stopped = await run([manager.stop], env);
  rmSync(manager.file);
  const forgotten = stopped.ok ? await run(manager.forget, env) : stopped;
  return forgotten.ok ? ok(true) : forgotten;
}

async function run(steps: string[][], env: Env): Promise<Result<null>> {
  for (const [file = '', ...args] of steps) {
    const line = openLine({ file, args, shell: false }, env);
    line.input.end();
    line.output.resume();
    const { code, complaint } = await line.ended;
    if (code === 0) continue;
    const cause = `\`${[file, ...args].join(' ')}\` failed${lastWords(complaint)}.`;
    return fail('service-failed', cause, 'Log in as this user, not through su or sudo, and try again.');
  }
  return ok(null);
}
