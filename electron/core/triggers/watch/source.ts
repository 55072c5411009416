import { resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { AgentDefinition } from '../../../../shared/agent/definition.ts';
import { counted, oneLine } from '../../../../shared/format.ts';
import type { Entry } from '../../../../shared/ledger.ts';
import type { Problem } from '../../../../shared/problem.ts';
import type { Hold } from '../../../../shared/status.ts';
import type { Briefing } from '../../briefing/briefing.ts';
import type { OwnCommand, TriggerHost, TriggerListener, TriggerSource } from '../../interfaces/trigger-source.ts';
import { readAgentValue, writeAgentValue } from '../../store/agent-values.ts';
import { takeFreshFileList } from '../../store/queued-events.ts';
import { CommandWrites } from './command-writes.ts';
import { FILE_CLOCK_LAG_MS, type FileChange, type FileWatcher, watchFiles } from './file-watcher.ts';
import { GateLoopGuard } from './gate-loop-guard.ts';
import { withoutOwnWrites } from './own-writes.ts';
import { SelfTriggerGuard } from './self-trigger-guard.ts';

/** Past this the list tells the agent nothing that a look at the folder would not. */
const MAX_LISTED_PATHS = 10_000;

export const watchSource: TriggerSource = {
  kind: 'watch',
  listen: (host) => new WatchListener(host),
  awaited: (definition) => (globsOf(definition).length === 0 ? null : `Watching ${globsOf(definition).join(' ')}`),
};

/** Turns changes to an agent's watched files into stored events, and holds an agent that keeps causing them itself. */
class WatchListener implements TriggerListener {
  readonly #host: TriggerHost;
  readonly #ownWrites: SelfTriggerGuard;
  readonly #gateWrites = new GateLoopGuard();
  #problem: Problem | null = null;
  #running: { of: string; watcher: FileWatcher; commands: CommandWrites } | null = null;

  constructor(host: TriggerHost) {
    this.#host = host;
    this.#ownWrites = new SelfTriggerGuard(host.store.database);
  }

  update(before: AgentDefinition): void {
    const definition = this.#host.definition();
    const { triggers, gate } = definition;
    if (!isDeepStrictEqual(triggers, before.triggers)) this.#ownWrites.forgive();
    if (!isDeepStrictEqual([triggers, gate], [before.triggers, before.gate])) this.#gateWrites.forgive();
    if (this.#host.isOn()) this.#follow(definition.folder, globsOf(definition));
    else void this.close();
  }

  gateStarted(): () => void {
    return this.#gateWrites.gateStarted();
  }

  runOwn(command: OwnCommand): Promise<void> {
    const running = this.#running;
    // What runs in a worktree writes none of the watched files.
    if (running === null || this.#host.definition().worktree !== false) return command.run();
    return running.commands.follow(command, running.watcher);
  }

  tell(): Briefing {
    return { wokeItself: this.#ownWrites.wakesItself() };
  }

  tickBegan({ id }: Entry): void {
    this.#ownWrites.tickStarted(id);
  }

  hold(): Hold | null {
    return this.#ownWrites.hold ?? this.#gateWrites.hold;
  }

  problem(): Problem | null {
    return this.#problem;
  }

  recheck(): void {
    this.#ownWrites.forgive();
    this.#gateWrites.forgive();
  }

  /** Does nothing when it already watches just that. */
  #follow(folder: string, globs: string[]): void {
    const of = JSON.stringify([folder, globs]);
    if (this.#running?.of === of) return;
    void this.close();
    if (globs.length === 0) return;

    const commands = new CommandWrites(this.#host.store, folder);
    const watcher = watchFiles({
      folder,
      globs,
      since: this.#watchedUntil(of),
      onBurst: (changes) => commands.hasAuthors(changes) && this.#store(of, changes),
      onError: (message) => {
        this.#report(message);
      },
    });
    this.#running = { of, watcher, commands };
  }

  async close(): Promise<void> {
    const running = this.#running;
    this.#running = null;
    this.#problem = null;
    await running?.watcher.close();
  }

  /** Files that are already there when a pattern is first watched are no news. */
  #watchedUntil(of: string): number {
    const { database, writes } = this.#host.store;
    const known = readAgentValue(database, this.#host.store.agentId, 'watchedUntil');
    if (known?.of === of) return known.at;
    const at = Date.now() - FILE_CLOCK_LAG_MS;
    writes.add(() => {
      writeAgentValue(database, this.#host.store.agentId, 'watchedUntil', { of, at });
    });
    return at;
  }

  /** Bursts that no tick has seen yet become one event. */
  #store(of: string, burst: FileChange[]): boolean {
    const { database, writes, agentId } = this.#host.store;
    const changes = withoutOwnWrites(this.#host.store, this.#host.definition().folder, burst);
    const watchedUntil = { of, at: Date.now() - FILE_CLOCK_LAG_MS };
    const moveOn = (): void => writeAgentValue(database, agentId, 'watchedUntil', watchedUntil);
    if (changes.length === 0) {
      writes.add(moveOn);
      return true;
    }
    // First, since storing may start the tick.
    this.#ownWrites.filesChanged(changes);
    if (this.#host.definition().gate !== null) this.#gateWrites.filesChanged(changes);
    const { folder, worktree } = this.#host.definition();
    // From a worktree, a relative path would name its own copy of the file, or none.
    const paths = changes.map(({ path }) => (worktree === false ? path : resolve(folder, path)));
    return this.#host.inbox.acceptMerged(() => {
      moveOn();
      const earlier = takeFreshFileList(database, this.#host.store.agentId)?.split('\n') ?? [];
      const lines = [...new Set([...earlier, ...paths.map(asLine)])];
      const listed = lines.slice(0, MAX_LISTED_PATHS);
      const label = `${lines.length > listed.length ? 'More than ' : ''}${counted(listed.length, 'file')} changed`;
      return { kind: 'watch', label, payload: listed.join('\n') };
    }).ok;
  }

  #report(message: string): void {
    if (this.#problem !== null) return;
    const cause = `Some files cannot be watched: ${oneLine(message, 300)}.`;
    const remedy = "Narrow the patterns, or raise the system's limit on watched files. Then stop and resume the agent.";
    this.#problem = { code: 'watch-failed', cause, remedy };
    this.#host.journal.note('warning', `${cause} ${remedy}`);
    this.#host.journal.publish({ type: 'triggers', agentId: this.#host.store.agentId });
  }
}

/** A file's name may hold a line break. */
function asLine(path: string): string {
  return /\p{Cc}/u.test(path) ? JSON.stringify(path) : path;
}

function globsOf({ triggers }: AgentDefinition): string[] {
  return triggers.flatMap((trigger) => ('watch' in trigger ? trigger.watch : []));
}
