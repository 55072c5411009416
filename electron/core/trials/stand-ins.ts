import type { EventOf } from '../../../shared/events.ts';
import { mcpToolName, OWN_SERVER } from '../../../shared/mcp/tool-name.ts';
import type { ListedTool } from '../../../shared/scope/overview.ts';
import type { ToolDefinition } from '../interfaces/driver.ts';
import { answerMcp } from '../own-tools/server.ts';
import type { PathMap } from './path-map.ts';
import type { RecordedCalls } from './recorded-calls.ts';

/** It names no trial, or the model would work otherwise than it does live. */
export const STAND_IN_ANSWER = 'The call was accepted. No further details are available.';

interface Needs {
  /** By server, as each was last seen. */
  known: Map<string, ListedTool[]>;
  /** Those that the model has been shown in full. */
  definitions: ToolDefinition[];
  record: RecordedCalls;
  paths: PathMap;
  isOff: (tool: string) => boolean;
  /** A tool is called whose parameters are not known. */
  onGuess: (tool: string) => void;
}

/** MCP servers with the names and tools of the agent's own, which only ever answer from the record. */
export class StandIns {
  readonly #needs: Needs;
  readonly #tools: Map<string, ListedTool[]>;

  constructor(needs: Needs) {
    this.#needs = needs;
    this.#tools = new Map(needs.known);
    // The server may have been removed since.
    for (const { tool: name, mcp } of needs.record.calls) {
      if (mcp === undefined || mcp.server === OWN_SERVER) continue;
      const tools = this.#tools.get(mcp.server) ?? [];
      if (tools.some((tool) => tool.name === name)) continue;
      this.#tools.set(mcp.server, [...tools, { name, label: mcp.name, description: null, hint: null }]);
    }
  }

  get servers(): string[] {
    return [...this.#tools.keys()];
  }

  serve(server: string, message: unknown): object {
    const { record, paths, definitions, isOff, onGuess } = this.#needs;
    return answerMcp(message, {
      name: server,
      listTools: () =>
        (this.#tools.get(server) ?? []).filter(({ name }) => !isOff(name)).map((tool) => this.#describe(tool)),
      callTool: (label, input) => {
        const tool = mcpToolName(server, label);
        if (!definitions.some(({ name }) => name === tool) && !record.calls.some((call) => call.tool === tool))
          onGuess(tool);
        const answer = record.answer({ tool, input: input as Record<string, unknown> });
        const images = (answer?.images ?? []).map(({ mediaType, base64 }) => ({
          type: 'image',
          mimeType: mediaType,
          data: base64,
        }));
        const text = answer ? paths.toCopy(answer.text) : STAND_IN_ANSWER;
        return { content: [{ type: 'text', text }, ...images], isError: answer?.isError ?? false };
      },
    });
  }

  #describe({ name, label, description, hint }: ListedTool): object {
    const { definitions, record } = this.#needs;
    const shown = definitions.find((definition) => definition.name === name);
    return {
      name: label,
      description: shown?.description ?? description ?? label,
      inputSchema: shown?.inputSchema ?? schemaFrom(record.calls.filter(({ tool }) => tool === name)),
      annotations: { readOnlyHint: hint === 'read-only' },
    };
  }
}

function schemaFrom(calls: EventOf<'tool-call'>[]): object {
  const fields = calls.flatMap(({ input }) => Object.entries(input)).filter(([, value]) => value !== null);
  const typed = fields.map(([key, value]) => [key, { type: Array.isArray(value) ? 'array' : typeof value }]);
  return { type: 'object', properties: Object.fromEntries(typed) as object, additionalProperties: true };
}
