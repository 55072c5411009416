import type { AgentDefinition } from '../../../shared/agent/definition.ts';
import type { McpCheck } from '../../../shared/api/scope.ts';
import { editMcpText } from '../../../shared/mcp/edit-file.ts';
import type { McpSave } from '../../../shared/mcp/move-secrets.ts';
import { ok, type Problem, type Result } from '../../../shared/problem.ts';
import type { ScopeOverview, ServerTest } from '../../../shared/scope/overview.ts';
import { readMcpText } from '../files/mcp-file.ts';
import type { ApprovedServers } from '../interfaces/folder-configuration.ts';
import type { Workplace } from '../interfaces/workplace.ts';
import type { Journal } from '../journal/journal.ts';
import type { Spawner } from '../process/spawner.ts';
import type { AgentStore } from '../store/agent-store.ts';
import { readToolUses } from '../store/tools.ts';
import { checkMcpText } from './check-mcp-text.ts';
import { keptSecretsPath, saveWithSecretsKept } from './kept-secrets.ts';
import { scopeOverview } from './overview.ts';
import type { Servers } from './servers.ts';

export interface ServerFileNeeds {
  store: AgentStore;
  journal: Pick<Journal, 'shown'>;
  dataFolder: string;
  spawner: Pick<Spawner, 'spawn' | 'run'>;
  servers: Servers;
  approved: ApprovedServers;
  environment: Workplace['environment'];
  definition: () => AgentDefinition;
  isStarting: () => boolean;
}

/** What a person does with an agent's `.mcp.json`: look at it, check a draft, test a server, and save. */
export class ServerFile {
  readonly #needs: ServerFileNeeds;

  constructor(needs: ServerFileNeeds) {
    this.#needs = needs;
  }

  async overview(): Promise<ScopeOverview> {
    const { store, dataFolder, approved, environment, definition, isStarting, servers } = this.#needs;
    const env = await environment();
    const trusted = approved.look();
    // What this check finds arrives as a push.
    servers.refresh();
    return scopeOverview({
      definition: definition(),
      trusted,
      loaded: env.ok ? servers.load(trusted.textInUse, definition().folder, env.value) : env,
      keptPath: keptSecretsPath(dataFolder, definition().folder),
      uses: readToolUses(store.database, store.agentId),
      toolsOf: (server) => servers.tools.of(server),
      healthOf: (server) => servers.healthOf(server),
      isConnecting: servers.isAttached || isStarting(),
    });
  }

  async check(text: string): Promise<Result<McpCheck>> {
    const env = await this.#needs.environment();
    const variables = env.ok ? this.#needs.servers.variables(env.value) : env;
    return variables.ok ? ok(checkMcpText(text, { ...this.#needs.definition(), env: variables.value })) : variables;
  }

  /** Gives the text that was written. */
  save(draft: McpSave): Result<string> {
    const { approved, dataFolder, definition, servers } = this.#needs;
    const { folder } = definition();
    const saved = approved.save(draft.base, () =>
      saveWithSecretsKept(folder, keptSecretsPath(dataFolder, folder), draft),
    );
    if (saved.ok) servers.tools.followRenames(draft.base ?? '', saved.value);
    return saved;
  }

  /** For a server of the file on disk or of a draft. It runs a program, so trust applies to it too. */
  async test(name: string, draft: string | undefined): Promise<Result<ServerTest>> {
    const { approved, environment, definition, spawner, journal, servers } = this.#needs;
    // The MCP client is a third of the core's code, and only Test uses it.
    const { testServer } = await import('./test-server.ts');
    const env = await environment();
    if (!env.ok) return env;
    const { textOnDisk } = approved.look();
    const text = editMcpText(draft ?? textOnDisk, { type: 'disable', name, disabled: false });
    if (!text.ok) return text;
    const { folder } = definition();
    const loaded = approved.refuseTest(name, text.value) ?? servers.load(text.value, folder, env.value);
    if (!loaded.ok) return loaded;
    const problem = new Map(Object.entries(loaded.value.unusable)).get(name);
    if (problem) return ok({ passed: false, problem, stderr: '' });

    const test = await testServer(name, loaded.value.servers[name] ?? {}, { folder, env: env.value, spawner });
    if (test.passed) servers.tools.listed(name, journal.shown(test.tools));
    if (test.passed || test.problem.code !== 'server-needs-sign-in') return ok(test);
    // Only the child has the user's tokens.
    await servers.retryNow(name);
    const isSignedIn = servers.healthOf(name)?.state === 'connected';
    return ok(isSignedIn ? { passed: true, tools: servers.tools.of(name), serverInfo: null } : test);
  }

  /** What would keep a server from starting, found without starting any. */
  async problems(): Promise<Problem[]> {
    const { environment, definition, approved, servers } = this.#needs;
    const env = await environment();
    if (!env.ok) return [env.problem];
    const text = readMcpText(definition().folder);
    const loaded = text.ok ? servers.load(text.value, definition().folder, env.value) : text;
    if (!loaded.ok) return [loaded.problem];
    const { disabledIn } = approved.look();
    return Object.entries(loaded.value.unusable).flatMap(([name, problem]) =>
      disabledIn(name) === null ? problem : [],
    );
  }
}
