import { MCP_FILE, parseMcpFile } from '../../../shared/mcp/parse-file.ts';
import { isMcpTool, mcpToolName, mcpToolPrefix, OWN_SERVER } from '../../../shared/mcp/tool-name.ts';
import { ok, type Result } from '../../../shared/problem.ts';
import { isMarkedReadOnly } from '../../../shared/scope/rule-precedence.ts';
import type { AgentNeeds, RunningAgent } from '../agent/running-agent.ts';
import { hasTree } from '../changes/scratch-store.ts';
import { GitStore } from '../changes/snapshots/git-store.ts';
import { snapshotsPath } from '../changes/snapshots/snapshot-store.ts';
import { realPath } from '../files/real-path.ts';
import type { ToolDefinition } from '../interfaces/driver.ts';
import { scratchFolderOf } from '../process/scratch-folder.ts';
import { listSessionsWithMcpCalls } from '../store/trials.ts';
import { agentEnvironment } from '../workplace/environment.ts';
import { PastTicks } from './past-ticks.ts';
import { TrialResults } from './results.ts';
import { type Preparation, type TrialMoney, Trials } from './trials.ts';

export interface TrialsNeeds extends Pick<
  AgentNeeds,
  'store' | 'driver' | 'spawner' | 'probe' | 'dataFolder' | 'baseEnv'
> {
  money: TrialMoney;
}

type LiveAgent = Pick<
  RunningAgent,
  | 'runner'
  | 'stored'
  | 'definition'
  | 'journal'
  | 'workplace'
  | 'changes'
  | 'notes'
  | 'trust'
  | 'servers'
  | 'serverFile'
>;

const MAX_SESSIONS_READ = 20;

/** Builds one agent's trials. They read from the live agent, and tell it only that money was spent. */
export function buildTrials(agent: LiveAgent, needs: TrialsNeeds): Trials {
  const { store, driver, spawner, probe, dataFolder, baseEnv } = needs;
  const spend: TrialMoney['spend'] = (usd, at) => {
    needs.money.spend(usd, at);
    agent.runner.lookAgain();
  };
  const money = { ...needs.money, spend };
  const { journal, workplace, changes } = agent;
  const { transcripts, configuration } = driver;
  const home = async (): Promise<string> => {
    const env = await workplace.environment();
    return transcripts.homeOf(env.ok ? env.value : await baseEnv());
  };
  const path = snapshotsPath(dataFolder, store.agentId);
  const snapshots = new GitStore({ path, standby: spawner.standby, environment: baseEnv });
  const ticks = new PastTicks({
    store,
    journal,
    dataFolder,
    findTranscript: async (sessionId) => transcripts.find(await home(), sessionId),
    hasSnapshot: (tree) => hasTree(snapshots, tree),
  });

  /** A draft may call a tool that its tick did not, and only a conversation that used it has its parameters. */
  async function toolsShownElsewhere(): Promise<ToolDefinition[]> {
    const tools: ToolDefinition[] = [];
    for (const sessionId of listSessionsWithMcpCalls(store.database, store.agentId, MAX_SESSIONS_READ)) {
      const file = await transcripts.find(await home(), sessionId);
      if (file !== null) tools.push(...(await transcripts.toolsIn(file).catch(() => [])));
    }
    return tools;
  }

  async function prepare(): Promise<Result<Preparation>> {
    const definition = agent.definition();
    const base = await baseEnv();
    const environment = agentEnvironment(base, definition);
    if (!environment.ok) return environment;
    const program = await driver.locate();
    if (!program.ok) return program;
    // An agent that has not run in this launch has yet to hand its secrets to the journal.
    await Promise.all([workplace.environment(), agent.serverFile.problems()]);

    const approved = agent.trust.current.record.inUse;
    const servers = parseMcpFile(approved[MCP_FILE] ?? '').servers.filter(({ disabled }) => !disabled);
    const knownTools = new Map(servers.map(({ name }) => [name, agent.servers.tools.of(name)]));
    const onlyReads = (tool: string): boolean =>
      isMarkedReadOnly(definition.tools, tool) ||
      [...knownTools.values()].flat().some(({ name, hint }) => name === tool && hint === 'read-only');
    const [notes, shownTools] = [agent.notes.read().text, await toolsShownElsewhere()];
    return ok({
      setting: { definition, program: program.value.path, notes, knownTools, shownTools, driver, journal },
      scratch: {
        agentId: store.agentId,
        dataFolder,
        spawner,
        probe,
        driverSecrets: driver.secrets,
        configuration,
        cwd: workplace.lastCwd,
        definition,
        environment: environment.value,
        baseEnv: base,
        approved,
      },
      isSending: (tool) =>
        tool.startsWith(mcpToolPrefix(OWN_SERVER))
          ? tool === mcpToolName(OWN_SERVER, 'notify')
          : isMcpTool(tool) && !onlyReads(tool),
    });
  }

  const results = new TrialResults(store, changes.diffs);
  const removeTraces = async (spawnerId: string): Promise<void> =>
    transcripts.removeUnder(await home(), realPath(scratchFolderOf(spawnerId)));
  return new Trials({ store, journal, ticks, results, money, probe, agent: agent.stored, prepare, removeTraces });
}
