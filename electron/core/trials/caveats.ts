import type { EventOf } from '../../../shared/events.ts';
import type { Enclosure } from '../workplace/sandbox/enclosure.ts';

interface Needs {
  sandbox: Pick<Enclosure, 'stopsIn'> | null;
  /** The ignored folders that the copy lacks. */
  missing: string[];
}

/** What a call ran into that is the trial's doing. Unsaid, the draft would get the blame. */
export function caveatsOfCall(
  { input }: EventOf<'tool-call'>,
  { text, isError }: EventOf<'tool-result'>,
  { sandbox, missing }: Needs,
): string[] {
  const { command } = input;
  const stops =
    typeof command === 'string' ? sandbox?.stopsIn({ command, output: text, failed: isError, outside: [] }) : [];
  const complaints = text
    .split('\n')
    .filter((line) => /no such file|not exist|not found|ENOENT|cannot find/i.test(line));
  const said = complaints.length === 0 ? '' : [...complaints, input.file_path, input.path].join('\n');
  const words = `/${said.replaceAll(/[\s'"`‘’:,()]/g, '/')}/`;
  return [
    ...(stops ?? []).map(({ what }) => stoppedCaveat(what)),
    ...missing.filter((path) => words.includes(`/${path}/`)).map((path) => `Git ignores ${path}, so the copy lacks it`),
  ];
}

export function stoppedCaveat(what: string): string {
  return `The trial stopped ${what}`;
}
