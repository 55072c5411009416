import { mkdirSync, readFileSync, rmSync, watch, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type InteractiveOptions, lastSessionIn } from './interactive.ts';

const FOLDER = 'terminals';
/** The servers' file holds their secrets. */
const USER_ONLY = { mode: 0o600 };
/** On Windows a virus scanner, or a process that is ending, holds a file for a moment. */
const REMOVAL = { recursive: true, force: true, maxRetries: 5 };

/** What an interactive `claude` is handed, and where it reports its conversation. They last as long as it does. */
export class SessionFiles {
  readonly paths: InteractiveOptions['paths'];
  readonly #folder: string;

  constructor(dataFolder: string, agentId: number) {
    this.#folder = join(dataFolder, FOLDER, String(agentId));
    const file = (name: string): string => join(this.#folder, name);
    this.paths = { servers: file('mcp.json'), settings: file('settings.json'), sessions: file('sessions.jsonl') };
  }

  write(servers: Record<string, object>, settings: object): void {
    mkdirSync(this.#folder, { recursive: true });
    writeFileSync(this.paths.servers, JSON.stringify({ mcpServers: servers }), USER_ONLY);
    writeFileSync(this.paths.settings, JSON.stringify(settings), USER_ONLY);
    writeFileSync(this.paths.sessions, '', USER_ONLY);
  }

  /** Live, so that a crash loses no `/clear`. The returned function stops, after a last look. */
  followSession(onSession: (sessionId: string) => void): () => void {
    const look = (): void => {
      // `a+` reads a file that somebody has deleted as an empty one.
      const sessionId = lastSessionIn(readFileSync(this.paths.sessions, { encoding: 'utf8', flag: 'a+' }));
      if (sessionId !== null) onSession(sessionId);
    };
    const watcher = watch(this.paths.sessions, look).on('error', () => undefined);
    return () => {
      watcher.close();
      look();
    };
  }

  remove(): void {
    rmSync(this.#folder, REMOVAL);
  }
}

/** Those of a supervisor that was killed. */
export function removeAbandonedSessionFiles(dataFolder: string): void {
  rmSync(join(dataFolder, FOLDER), REMOVAL);
}
