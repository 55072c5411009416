import { join } from 'node:path';
import type { AgentDefinition } from '../../../shared/agent/definition.ts';
import { describeServer } from '../../../shared/mcp/masking.ts';
import { MCP_FILE, parseMcpFile, type ServerEntry } from '../../../shared/mcp/parse-file.ts';
import type { Result } from '../../../shared/problem.ts';
import { BUILT_IN_TOOLS, type BuiltInTool, POWERSHELL } from '../../../shared/scope/built-in-catalogue.ts';
import type { ScopeOverview, ToolView } from '../../../shared/scope/overview.ts';
import { isWhollyOff } from '../../../shared/scope/rule-precedence.ts';
import { readMcpText } from '../files/mcp-file.ts';
import type { ApprovedServers } from '../interfaces/folder-configuration.ts';
import type { KnownTool, readToolUses } from '../store/tools.ts';
import { readKeptSecrets } from './kept-secrets.ts';
import type { LoadedServers } from './load-servers.ts';
import type { Health } from './server-health.ts';

const HINTS: Record<BuiltInTool['effect'], ToolView['hint']> = {
  reads: 'read-only',
  'runs-commands': 'runs-commands',
  writes: null,
  other: null,
};

export interface OverviewFacts {
  definition: Pick<AgentDefinition, 'folder' | 'tools' | 'optionalServers'>;
  trusted: ReturnType<ApprovedServers['look']>;
  /** Of the version in use. */
  loaded: Result<LoadedServers>;
  keptPath: string;
  uses: ReturnType<typeof readToolUses>;
  toolsOf: (server: string) => KnownTool[];
  healthOf: (server: string) => Health | null;
  isConnecting: boolean;
}

export function scopeOverview(facts: OverviewFacts): ScopeOverview {
  const { trusted, loaded, keptPath, uses } = facts;
  const { folder, tools: rules, optionalServers } = facts.definition;
  const withUse = (tool: KnownTool): ToolView => ({ ...tool, calls: 0, lastCalledAt: null, ...uses.get(tool.name) });

  const file = readMcpText(folder);
  const text = file.ok ? file.value : null;
  const inUseText = trusted.textInUse;
  const inUse = parseMcpFile(inUseText ?? '').servers;
  const written = parseMcpFile(text ?? '').servers;
  const kept = readKeptSecrets(keptPath);

  const healthOf = ({ name, disabled: isMarked }: ServerEntry, isInUse: boolean): Health => {
    const disabled = isMarked || trusted.disabledIn(name) !== null;
    if (!isInUse || disabled) {
      const waits = trusted.waiting.includes(name);
      return { state: disabled && !waits ? 'disabled' : 'unapproved', problem: null, retryAt: null };
    }
    const problem = loaded.ok ? new Map(Object.entries(loaded.value.unusable)).get(name) : loaded.problem;
    const idle = facts.isConnecting ? 'connecting' : 'not-running';
    return facts.healthOf(name) ?? { state: problem ? 'failed' : idle, problem: problem ?? null, retryAt: null };
  };
  const isOfUse = ({ name }: BuiltInTool): boolean =>
    name !== POWERSHELL || process.platform === 'win32' || !isWhollyOff(rules, name);
  const entries = new Map([...written, ...inUse].map((entry) => [entry.name, entry]));
  return {
    rules,
    servers: [...entries.values()].map((entry) => {
      const health = healthOf(entry, inUse.includes(entry));
      return {
        ...health,
        name: entry.name,
        disabledIn: trusted.disabledIn(entry.name),
        summary: describeServer(entry.config),
        optional: optionalServers.includes(entry.name),
        tools: facts.toolsOf(entry.name).map(withUse),
      };
    }),
    builtIns: BUILT_IN_TOOLS.filter(isOfUse).map(({ name, description, effect }) =>
      withUse({ name, label: name, description, hint: HINTS[effect], isNew: false }),
    ),
    file: {
      path: join(folder, MCP_FILE),
      text,
      problem: file.ok ? null : file.problem,
      isApplied: text === inUseText,
      keptSecrets: { path: keptPath, names: kept.ok ? Object.keys(kept.value) : [] },
    },
    trustSummary: trusted.summary,
  };
}
