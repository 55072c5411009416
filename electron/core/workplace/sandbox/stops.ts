import { existsSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Opening } from '../../../../shared/sandbox/rules.ts';
import { hostStop, type SandboxStop, type Walls } from '../../../../shared/sandbox/walls.ts';
import { PLACEHOLDER_NAMES } from '../../files/placeholder.ts';
import { isInside, realPath } from '../../files/real-path.ts';
import { hiddenBy, isLocked, isWritable } from '../../files/wall-at.ts';

export interface Attempt {
  command: string;
  output: string;
  failed: boolean;
  /** The patterns that would let this command run outside. None where no pattern could. */
  outside: string[];
}

export interface Surroundings {
  walls: Walls;
  home: string;
  /** The hidden paths that a person may want to open. */
  stores: () => string[];
}

const MAX_STOPS = 3;
/** Complaints come last, and a long output must not hold up other agents. */
const READ_CHARACTERS = 16_000;
const MAX_PATHS = 40;

const WRITE_REFUSED =
  /read-only file system|\bEROFS\b|operation not permitted|\bEPERM\b|resource busy|could not lock config|cannot create .*: permission denied/i;
const READ_REFUSED =
  /no such file|\bENOENT\b|permission denied|\bEACCES\b|operation not permitted|\bEPERM\b|can(not|'t) open/i;
const NOT_PERMITTED = /operation not permitted|\bEPERM\b/i;
const SOCKET = /socket|\.sock\b|\bunix\b|\b(connect|listen) EPERM/i;
const PATH_IN_TEXT =
  /['"‘`]([^'"’`\n]{1,500})['"’`]|((?:~|\$HOME|\$\{HOME\})?[\w.@+-]{0,255}\/[^\s:'"’`,;|&()<>]{1,500})|(?::|cannot create) (\.?[\w.-]{1,255})(?=: )/g;
const LOCAL_PORT = /\b(localhost|127\.0\.0\.1):[1-9]\d{0,4}\b/;
const STARTS_IN_BACKGROUND = /[^&>]&(?![&>])/;

/** The system tells a command only that something failed, so the wall is found from its words and its complaints. */
export function findStops(attempt: Attempt, around: Surroundings): SandboxStop[] {
  const command = attempt.command.slice(0, READ_CHARACTERS);
  const output = attempt.output.slice(-READ_CHARACTERS);
  const outside: Opening | null = attempt.outside.length > 0 ? { list: 'outside', values: attempt.outside } : null;
  const linesWith = (complaint: RegExp): string[] => output.split('\n').filter((line) => complaint.test(line));
  const unread = [
    ...linesWith(READ_REFUSED),
    command,
    ...(output.includes('gh auth login') ? [`"${join(around.home, '.config/gh')}"`] : []),
  ];
  const usedSocket = (NOT_PERMITTED.test(output) && SOCKET.test(output)) || command.includes('--unix-socket');
  const stops = [
    ...pathsIn(linesWith(WRITE_REFUSED), around).flatMap(
      ({ path, line }) => writeStop(path, line, around, outside) ?? [],
    ),
    ...pathsIn(unread, around).flatMap(({ path }) => readStop(path, around) ?? []),
    ...(usedSocket ? [{ what: 'the use of a Unix socket', remedy: outside }] : []),
    ...portStops({ ...attempt, command }, around.walls, outside),
  ];
  return distinct(stops);
}

export function distinct(stops: SandboxStop[]): SandboxStop[] {
  const keyOf = ({ what, remedy }: SandboxStop): string => JSON.stringify(remedy ?? what);
  return stops
    .filter((stop, index) => stops.findIndex((other) => keyOf(other) === keyOf(stop)) === index)
    .slice(0, MAX_STOPS);
}

function pathsIn(lines: string[], { walls, home }: Surroundings): { path: string; line: string }[] {
  return lines
    .flatMap((line) =>
      // A shell begins its complaint with its own path.
      [...line.replace(/^\/\S*(sh|bin\/[\w.-]+): /, ': ').matchAll(PATH_IN_TEXT)].map((match) => ({
        text: match[1] ?? match[2] ?? match[3] ?? '',
        line,
      })),
    )
    .filter(({ text }) => !text.includes('\0') && !text.startsWith('//'))
    .slice(0, MAX_PATHS)
    .map(({ text, line }) => ({
      path: realPath(
        resolve(
          walls.folder,
          text.replace(/^(~|\$HOME|\$\{HOME\})(?=\/)/, () => home),
        ),
      ),
      line,
    }));
}

function writeStop(
  path: string,
  line: string,
  { walls, home }: Surroundings,
  outside: Opening | null,
): SandboxStop | null {
  const isGuarded = PLACEHOLDER_NAMES.some((name) => isInside(join(walls.folder, name), path));
  if (isGuarded || isLocked(walls, path)) return { what: `a change to ${path}, which decides what runs`, remedy: null };
  if (isWritable(walls, path) || hiddenBy(walls, path) !== null || SOCKET.test(line)) return null;
  const isFolder = /mkdir|create directory/.test(line) || (existsSync(path) && statSync(path).isDirectory());
  const folder = isFolder ? path : dirname(path);
  const isTooWide = [home, ...walls.writable].some((inner) => isInside(folder, inner));
  return { what: `a write to ${path}`, remedy: isTooWide ? outside : { list: 'write', values: [folder] } };
}

function readStop(path: string, { walls, stores }: Surroundings): SandboxStop | null {
  const hidden = hiddenBy(walls, path);
  if (hidden === null || !existsSync(path)) return null;
  return { what: `a read of ${path}`, remedy: stores().includes(hidden) ? { list: 'read', values: [path] } : null };
}

/** Each command has a network of its own, so it finds only a server that it has started itself. */
function portStops({ command, failed }: Attempt, { hosts }: Walls, outside: Opening | null): SandboxStop[] {
  const [address] = LOCAL_PORT.exec(command) ?? [];
  if (address === undefined || STARTS_IN_BACKGROUND.test(command)) return [];
  const isOpen = hosts.some((host) => address === host || address.startsWith(`${host}:`));
  // These follow the proxy to a listed host. Told to use it anyway, they have asked for the host already.
  if (/\b(curl|wget)\b/.test(command)) return isOpen || command.includes('--noproxy') ? [] : [hostStop(address)];
  return failed && !isOpen ? [{ what: `a connection to ${address}`, remedy: outside }] : [];
}
