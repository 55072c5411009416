import type { AgentDefinition } from '../../../shared/agent/definition.ts';
import { MCP_FILE, parseMcpFile } from '../../../shared/mcp/parse-file.ts';
import { ok, type Result } from '../../../shared/problem.ts';
import { rulesForAbsentServers } from '../../../shared/scope/absent-servers.ts';
import type { Hold } from '../../../shared/status.ts';
import type { Child } from '../interfaces/driver.ts';
import type { ApprovedServers } from '../interfaces/folder-configuration.ts';
import type { Place, Workplace } from '../interfaces/workplace.ts';
import type { Journal } from '../journal/journal.ts';
import type { AgentStore } from '../store/agent-store.ts';
import { serverVariables } from './kept-secrets.ts';
import { KnownTools } from './known-tools.ts';
import { type LoadedServers, loadServers } from './load-servers.ts';
import { ruledOutByAdministrator } from './managed-servers.ts';
import { RunningServers } from './running-servers.ts';
import type { Health } from './server-health.ts';

/** Every allowed call changes a count, and a window need not hear of each. */
const ANNOUNCE_DELAY_MS = 200;

export interface ServersNeeds {
  store: AgentStore;
  journal: Pick<Journal, 'note' | 'log' | 'announce' | 'addSecrets'>;
  dataFolder: string;
  approved: ApprovedServers;
  environment: Workplace['environment'];
  definition: () => AgentDefinition;
  mayReloadSettings: () => boolean;
  isInTurn: () => boolean;
  /** Its holds may have changed, or a check has ended. */
  onChange: () => void;
}

/** One agent's MCP servers: the tools that they were seen to have, and those of the running child. */
export class Servers {
  readonly tools: KnownTools;
  readonly #needs: ServersNeeds;
  #running: RunningServers | null = null;
  #toldOfRules = '';
  #announcing: NodeJS.Timeout | undefined;

  constructor(needs: ServersNeeds) {
    this.#needs = needs;
    this.tools = new KnownTools({ store: needs.store, journal: needs.journal, onChange: () => this.announce() });
  }

  /** The child is ready when this resolves. */
  attach(child: Child, { cwd, hasManagedServers }: { cwd: string; hasManagedServers: boolean }): Promise<Result<null>> {
    const { journal, approved, environment, definition, mayReloadSettings, isInTurn, onChange } = this.#needs;
    this.#running = new RunningServers({
      child,
      pid: child.process.pid,
      journal,
      approved,
      environment,
      definition,
      mayReloadSettings,
      isInTurn,
      load: (text, env) => {
        const loaded = this.load(text, cwd, env);
        return loaded.ok && hasManagedServers ? ok(ruledOutByAdministrator(loaded.value)) : loaded;
      },
      onTools: (server, tools) => this.tools.reported(server, tools),
      onNews: () => this.announce(),
      onChange,
    });
    this.#tellOfIdleRules();
    return this.#running.sync();
  }

  /** The child has exited. */
  detach(): void {
    this.#running?.close();
    this.#running = null;
    this.announce();
  }

  /** For a process that Tickwork does not drive, as in a terminal. */
  forTerminal({ cwd, env }: Place): Result<Record<string, object>> {
    const text = this.#needs.approved.text();
    const loaded = text.ok ? this.load(text.value, cwd, env) : text;
    return loaded.ok ? ok(loaded.value.servers) : loaded;
  }

  beforeTick(): void {
    this.#running?.beforeTick();
  }

  modelReplies(): void {
    this.#running?.modelReplies();
  }

  /** Asks the child, unless its last answer is fresh. */
  refresh(): void {
    this.#running?.refresh();
  }

  /** A tick waits a moment, with no hold, while its servers are being changed or checked. */
  isSettling(): boolean {
    return this.#running?.isSettling() ?? false;
  }

  /** Each can only end while there is a child. Read at every step, so it must be cheap. */
  holds(): Hold[] {
    return this.#running?.holds() ?? [];
  }

  get isAttached(): boolean {
    return this.#running !== null;
  }

  healthOf(server: string): Health | null {
    return this.#running?.health.of(server) ?? null;
  }

  readOnlyTools(): ReadonlySet<string> {
    return this.#running?.health.readOnlyTools ?? new Set();
  }

  /** Whatever is down, or only this server. */
  async retryNow(server?: string): Promise<void> {
    await this.#running?.retryNow(server);
  }

  /** After a change to the approved file or to the rules. */
  update(): void {
    void this.#running?.sync();
    this.announce();
  }

  /** Tells the clients that the overview has changed. */
  announce(): void {
    this.#announcing ??= setTimeout(() => {
      this.#announcing = undefined;
      this.#needs.journal.announce({ type: 'scope', agentId: this.#needs.store.agentId });
    }, ANNOUNCE_DELAY_MS).unref();
  }

  close(): void {
    clearTimeout(this.#announcing);
  }

  variables(env: Record<string, string>): Result<Record<string, string>> {
    return serverVariables(env, { dataFolder: this.#needs.dataFolder, folder: this.#needs.definition().folder });
  }

  load(text: string | null, cwd: string, env: Record<string, string>): Result<LoadedServers> {
    const variables = this.variables(env);
    const loaded = variables.ok ? loadServers(text, { folder: cwd, env: variables.value }) : variables;
    if (loaded.ok) this.#needs.journal.addSecrets(loaded.value.secrets);
    return loaded;
  }

  #tellOfIdleRules(): void {
    const { approved, definition, journal } = this.#needs;
    const servers = parseMcpFile(approved.look().textOnDisk ?? '').servers.map(({ name }) => name);
    const rules = rulesForAbsentServers(definition().tools, servers).join(', ');
    if (servers.length > 0 && rules !== '' && rules !== this.#toldOfRules) {
      const text = `No server in ${MCP_FILE} fits ${rules}, so that restricts nothing. Its servers are: ${servers.join(', ')}.`;
      journal.note('warning', text);
    }
    this.#toldOfRules = rules;
  }
}
