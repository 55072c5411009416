import { isDeepStrictEqual } from 'node:util';
import { renamedServers } from '../../../shared/mcp/renamed-servers.ts';
import { mcpToolName } from '../../../shared/mcp/tool-name.ts';
import type { ListedTool } from '../../../shared/scope/overview.ts';
import type { ServerStatus } from '../interfaces/driver.ts';
import type { Journal } from '../journal/journal.ts';
import type { AgentStore } from '../store/agent-store.ts';
import { countCall, type KnownTool, moveCalls, readServerTools, writeServerTools } from '../store/tools.ts';

export interface KnownToolsNeeds {
  store: AgentStore;
  journal: Pick<Journal, 'note'>;
  onChange: () => void;
}

/** The tools that each of an agent's servers was last seen to have, so that they can be ruled on while it is stopped. */
export class KnownTools {
  readonly #needs: KnownToolsNeeds;
  #loaded: Map<string, KnownTool[]> | undefined;

  constructor(needs: KnownToolsNeeds) {
    this.#needs = needs;
  }

  of(server: string): KnownTool[] {
    return this.#byServer.get(server) ?? [];
  }

  /** By the child, which gives no descriptions. */
  reported(server: string, tools: ServerStatus['tools']): void {
    this.listed(
      server,
      tools.map(({ name, hint }) => ({
        name: mcpToolName(server, name),
        label: name,
        description: null,
        hint,
      })),
    );
  }

  listed(server: string, tools: ListedTool[]): void {
    const known = this.#byServer.get(server);
    const earlier = new Map(known?.map((tool) => [tool.name, tool]));
    const added = known ? tools.filter(({ name }) => !earlier.has(name)) : [];
    if (added.length > 0) {
      this.#needs.journal.note(
        'info',
        `The server ${server} has new tools: ${added.map(({ label }) => label).join(', ')}`,
      );
    }
    const merged = tools.map((tool) => ({
      ...tool,
      description: tool.description ?? earlier.get(tool.name)?.description ?? null,
      isNew: earlier.get(tool.name)?.isNew ?? known !== undefined,
    }));
    this.#keep(server, merged);
  }

  /** Without its counts, "Keep only what it used" would switch off all of a renamed server. */
  followRenames(before: string, after: string): void {
    for (const [from, to] of renamedServers(before, after)) this.#renamed(from, to);
  }

  #renamed(from: string, to: string): void {
    const { database, writes, agentId } = this.#needs.store;
    const tools = this.#byServer.get(from);
    if (tools === undefined) return;
    for (const { name, label } of tools) writes.add(() => moveCalls(database, agentId, name, mcpToolName(to, label)));
    this.#keep(
      to,
      tools.map((tool) => ({ ...tool, name: mcpToolName(to, tool.label) })),
    );
    writes.flush();
  }

  acknowledge(names: string[]): void {
    for (const [server, tools] of this.#byServer) {
      this.#keep(
        server,
        tools.map((tool) => ({ ...tool, isNew: tool.isNew && !names.includes(tool.name) })),
      );
    }
  }

  count(tool: string): void {
    const { database, writes, agentId } = this.#needs.store;
    const at = Date.now();
    writes.add(() => countCall(database, agentId, tool, at));
    this.#needs.onChange();
  }

  #keep(server: string, tools: KnownTool[]): void {
    const { database, writes, agentId } = this.#needs.store;
    if (isDeepStrictEqual(tools, this.#byServer.get(server))) return;
    this.#byServer.set(server, tools);
    writes.add(() => writeServerTools(database, agentId, server, tools));
    this.#needs.onChange();
  }

  get #byServer(): Map<string, KnownTool[]> {
    return (this.#loaded ??= readServerTools(this.#needs.store.database, this.#needs.store.agentId));
  }
}
