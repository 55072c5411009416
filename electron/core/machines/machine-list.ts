import { mkdirSync, watch } from 'node:fs';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { z } from 'zod';
import { nearest } from '../../../shared/explain-issues.ts';
import { MAX_MACHINE_NUMBER, type Way } from '../../../shared/machines.ts';
import { parseJson } from '../../../shared/parse-json.ts';
import { fail, messageOf, ok, type Result } from '../../../shared/problem.ts';
import { readTextFile } from '../files/read-text-file.ts';

const machineSchema = z.object({
  number: z.int().min(1).max(MAX_MACHINE_NUMBER),
  name: z.string(),
  way: z.union([z.object({ ssh: z.string() }), z.object({ command: z.string() })]),
  lastSeenAt: z.number().nullable(),
});
const listSchema = z.object({ lastNumber: z.int(), machines: z.array(machineSchema) });

export type Machine = z.output<typeof machineSchema>;
type List = z.output<typeof listSchema>;

const FILE = 'list.json';

/** The machines that this data folder knows. It is a file, since the window and commands use it with no supervisor. */
export class MachineList {
  /** One of its own, so that a watcher does not wake at each write to the database. */
  readonly #folder: string;

  constructor(dataFolder: string) {
    this.#folder = path.join(dataFolder, 'machines');
  }

  all(): Result<Machine[]> {
    const list = this.#read();
    return list.ok ? ok(list.value.machines) : list;
  }

  find(name: string): Result<Machine> {
    const all = this.all();
    if (!all.ok) return all;
    const found = all.value.find((machine) => machine.name === name);
    if (found) return ok(found);
    const meant = nearest(
      name,
      all.value.map((machine) => machine.name),
    );
    const remedy = meant ? `The nearest is "${meant}".` : 'Add one with `tickwork machine add NAME --ssh HOST`.';
    return fail('bad-input', `There is no machine named "${name}".`, remedy);
  }

  /** A name that is known gets the new way. */
  put(name: string, way: Way): Result<null> {
    return this.#change((list) => {
      const known = list.machines.find((machine) => machine.name === name);
      if (known && JSON.stringify(known.way) === JSON.stringify(way)) return;
      // A new way may lead to other agents, which must not inherit the drafts of those before.
      do list.lastNumber = (list.lastNumber % MAX_MACHINE_NUMBER) + 1;
      while (list.machines.some(({ number }) => number === list.lastNumber));
      const others = list.machines.filter((machine) => machine !== known);
      list.machines = [...others, { number: list.lastNumber, name, way, lastSeenAt: Date.now() }];
    });
  }

  remove(name: string): Result<null> {
    const found = this.find(name);
    if (!found.ok) return found;
    return this.#change((list) => (list.machines = list.machines.filter((machine) => machine.name !== name)));
  }

  noteSeen(number: number, at: number): Result<null> {
    return this.#change(({ machines }) => {
      for (const machine of machines) if (machine.number === number) machine.lastSeenAt = at;
    });
  }

  /** Returns the function that stops. */
  watch(onChange: () => void): () => void {
    try {
      mkdirSync(this.#folder, { recursive: true });
      const watcher = watch(this.#folder, (_event, name) => name === FILE && onChange()).on('error', () => undefined);
      return () => watcher.close();
    } catch {
      // With no watches left, what a command adds shows at the next launch.
      return () => undefined;
    }
  }

  #read(): Result<List> {
    const file = path.join(this.#folder, FILE);
    const text = readTextFile(file);
    if (!text.ok) return text;
    if (text.value === null) return ok({ lastNumber: 0, machines: [] });
    const { data } = listSchema.safeParse(parseJson(text.value));
    return data ? ok(data) : fail('bad-machines', `${file} is damaged.`, 'Delete it, and add your machines again.');
  }

  #change(edit: (list: List) => unknown): Result<null> {
    const list = this.#read();
    if (!list.ok) return list;
    edit(list.value);
    try {
      mkdirSync(this.#folder, { recursive: true });
      writeFileAtomic.sync(path.join(this.#folder, FILE), `${JSON.stringify(list.value, null, 2)}\n`);
      return ok(null);
    } catch (error) {
      return fail('unwritable', `The machines cannot be saved (${messageOf(error)}).`, 'Free some space there.');
    }
  }
}
