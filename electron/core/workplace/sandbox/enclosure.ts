import { mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { hostStop, type SandboxStop, type Walls } from '../../../../shared/sandbox/walls.ts';
import { commandForms } from '../../../../shared/scope/rule-precedence.ts';
import { escapeWildcards, matchesWildcard } from '../../../../shared/scope/wildcard.ts';
import { realPath } from '../../files/real-path.ts';
import type { CommandOptions, CommandResult, PlaceSandbox } from '../../interfaces/workplace.ts';
import type { Spawner } from '../../process/spawner.ts';
import { credentialStores } from './credentials.ts';
import { makeOwnFolders, type OwnFolders } from './own-folders.ts';
import { preparePreamble } from './preamble.ts';
import { type Cell, runConfined } from './run-confined.ts';
import { type Attempt, distinct, findStops } from './stops.ts';

export interface EnclosureNeeds {
  walls: Walls;
  env: Record<string, string>;
  programs: Cell['programs'];
  own: OwnFolders;
  spawner: Pick<Spawner, 'run'>;
}

/** Walls that stand: their folders are made, and commands can be run inside. */
export class Enclosure implements PlaceSandbox {
  readonly walls: Walls;
  readonly temp: string;
  readonly preamble: string;
  readonly #needs: EnclosureNeeds;

  constructor(needs: EnclosureNeeds) {
    const { walls, own } = needs;
    this.#needs = needs;
    makeOwnFolders(own);
    this.walls = walls;
    this.temp = own.temp;
    this.preamble = preparePreamble(walls, own);
  }

  /** A pattern with a wildcard takes only a single command outside: `docker *` must not take `docker ps && npm test`. */
  isOutside(line: string): boolean {
    const isSingle = !/[;&|`\n]|\$\(/.test(line.trim());
    return this.walls.outside.some(
      (pattern) =>
        pattern === escapeWildcards(line.trim()) ||
        (isSingle && commandForms(pattern).some((form) => matchesWildcard(form, line.trim()))),
    );
  }

  async run(line: string, options: CommandOptions): Promise<CommandResult> {
    const { walls, env, programs, own, spawner } = this.#needs;
    const cell = { walls, env, programs, temp: own.temp };
    const { refusedHosts, ...result } = await runConfined(`${this.preamble} ${line}`, cell, options, spawner);
    const output = `${result.stdout}\n${result.stderr}`;
    const attempt = { command: line, output, failed: result.code !== 0, outside: [escapeWildcards(line.trim())] };
    return { ...result, stops: distinct([...refusedHosts.map(hostStop), ...this.stopsIn(attempt)]) };
  }

  stopsIn(attempt: Attempt): SandboxStop[] {
    const { walls, env } = this.#needs;
    const home = realPath(env.HOME ?? homedir());
    return findStops(attempt, { walls, home, stores: () => credentialStores(home, env).map(realPath) });
  }
}

/** Linux can open only a path that exists. One that cannot be made stays closed, and a command will say so. */
export function makeWritable({ writable }: Walls): void {
  for (const path of writable) {
    try {
      mkdirSync(path, { recursive: true });
    } catch {
      continue;
    }
  }
}
