import { z } from 'zod';
import { MENDED_BY_INSTALL, type Way } from '../../../shared/machines.ts';
import { fail, ok, type Problem, type Result } from '../../../shared/problem.ts';
import { validate } from '../../../shared/validate.ts';
import { dialerOf } from './greeting.ts';
import { installOn, surveyMachine, type Target } from './install.ts';
import type { MachineList } from './machine-list.ts';
import { visitMachine } from './visit-machine.ts';

const NAME = /^[\p{L}\p{N}][\p{L}\p{N}._-]{0,39}$/u;

const targetSchema = z.object({
  name: z.string().regex(NAME, 'needs up to 40 letters, digits, dots, dashes and underscores'),
  ssh: z
    .string()
    .regex(/^[^\s-]\S*$/, 'needs a host as ssh takes it, such as me@example.com; put options in ~/.ssh/config')
    .optional(),
  command: z.string().trim().min(1, 'is empty').optional(),
});

/**
 * Keeps a machine once it has answered, and gives what is wrong there, such as a missing `claude`. Where it lacks
 * this version, that is installed if `install` says so, and otherwise it fails with a code of `MENDED_BY_INSTALL`.
 */
export async function addMachine(list: MachineList, target: Target, install: boolean): Promise<Result<Problem[]>> {
  const checked = validate(targetSchema, { name: target.name, ...target.way });
  if (!checked.ok) return checked;
  const examined = await examine(list, target);
  if (examined.ok || !MENDED_BY_INSTALL.includes(examined.problem.code)) return examined;
  const survey = await surveyMachine(target);
  if (!survey.ok) return survey;
  if (!install) return examined;

  const way: Result<Way> = await installOn(target, survey.value);
  if (!way.ok) return way;
  const again = await examine(list, { ...target, way: way.value });
  if (again.ok || !MENDED_BY_INSTALL.includes(again.problem.code)) return again;
  const remedy = 'This version is in ~/.local/bin there now. Quit the Tickwork that runs there, and add it again.';
  return fail('still-outdated', again.problem.cause, remedy);
}

async function examine(list: MachineList, { name, way, env }: Target): Promise<Result<Problem[]>> {
  const visit = await visitMachine(dialerOf({ name, way }, env));
  if (!visit.ok) return visit;
  const diagnosis = await visit.value.call('app.doctor', {}).finally(visit.value.close);
  if (!diagnosis.ok) return diagnosis;
  const saved = list.put(name, way);
  const { problems, noSandbox } = diagnosis.value;
  return saved.ok ? ok(noSandbox ? [...problems, noSandbox] : problems) : saved;
}
