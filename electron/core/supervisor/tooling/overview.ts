import { join } from 'node:path';
import { describeServer } from '../../../../shared/mcp/masking.ts';
import { MCP_FILE, parseMcpFile, type ServerEntry } from '../../../../shared/mcp/parse-file.ts';
import { BUILT_IN_TOOLS, POWERSHELL, type BuiltInTool } from '../../../../shared/scope/built-in-catalogue.ts';
import type { ScopeOverview, ToolView } from '../../../../shared/scope/overview.ts';
import { isWhollyOff } from '../../../../shared/scope/rule-precedence.ts';
import { disabledIn } from '../../scope/disabled-servers.ts';
import { keptSecretsPath, readKeptSecrets } from '../../scope/kept-secrets.ts';
import { readMcpText } from '../../scope/load-servers.ts';
import { summarise } from '../../scope/trust/review.ts';
import { readToolUses, type KnownTool } from '../../store/tools.ts';
import { loadAgentServers } from './load-agent-servers.ts';
import type { Health } from './server-health.ts';
import type { Tooling } from './tooling.ts';

const HINTS: Record<BuiltInTool['effect'], ToolView['hint']> = {
  reads: 'read-only',
  'runs-commands': 'runs-commands',
  writes: null,
  other: null,
};

export async function scopeOverview(tooling: Tooling): Promise<ScopeOverview> {
  const { context, trust, tools } = tooling;
  const base = await context.baseEnv();
  const assessment = trust.look();
  // What this check finds arrives as a push.
  tooling.servers?.beforeTick();
  const { folder, tools: rules, optionalServers } = context.agent().definition;
  const uses = readToolUses(context.database, context.agentId);
  const withUse = (tool: KnownTool): ToolView => ({ ...tool, calls: 0, lastCalledAt: null, ...uses.get(tool.name) });

  const file = readMcpText(folder);
  const text = file.ok ? file.value : null;
  const inUseText = assessment.record.inUse[MCP_FILE] ?? null;
  const inUse = parseMcpFile(inUseText ?? '').servers;
  const written = parseMcpFile(text ?? '').servers;
  const loaded = loadAgentServers(context, inUseText, { base, cwd: folder });
  const keptPath = keptSecretsPath(context.dataFolder, folder);
  const kept = readKeptSecrets(keptPath);

  const listedIn = (name: string): string | null => disabledIn([assessment.onDisk, assessment.record.inUse], name);
  const healthOf = ({ name, disabled: isMarked }: ServerEntry, isInUse: boolean): Health => {
    const disabled = isMarked || listedIn(name) !== null;
    if (!isInUse || disabled) {
      const waits = assessment.unapproved.some((item) => item.kind === 'server' && item.name === name);
      return { state: disabled && !waits ? 'disabled' : 'unapproved', problem: null, retryAt: null };
    }
    const problem = loaded.ok ? new Map(Object.entries(loaded.value.unusable)).get(name) : loaded.problem;
    const idle = context.state().child.phase === 'starting' || tooling.servers ? 'connecting' : 'not-running';
    return (
      tooling.servers?.health.of(name) ?? { state: problem ? 'failed' : idle, problem: problem ?? null, retryAt: null }
    );
  };
  const isOfUse = ({ name }: BuiltInTool): boolean =>
    name !== POWERSHELL || process.platform === 'win32' || !isWhollyOff(rules, name);
  const entries = new Map([...written, ...inUse].map((entry) => [entry.name, entry]));
  return {
    rules,
    servers: [...entries.values()].map((entry) => {
      const { problem, ...health } = healthOf(entry, inUse.includes(entry));
      return {
        ...health,
        name: entry.name,
        disabledIn: listedIn(entry.name),
        summary: describeServer(entry.config),
        problem: problem && { ...problem, cause: context.secrets.hide(problem.cause) },
        optional: optionalServers.includes(entry.name),
        tools: tools.of(entry.name).map(withUse),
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
    trustSummary: summarise(assessment),
  };
}
