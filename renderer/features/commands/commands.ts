import { type Action, type AgentStatus, needsUser, isOff } from '../../../shared/status.ts';
import { act, ACTION_KEYS, actOnAll, isOffered, wordsFor } from '../../state/actions.ts';
import { duplicateAgent, exportAgent, importAgent } from '../../state/agent-files.ts';
import { attempt } from '../../state/api.ts';
import { useFleet } from '../../state/fleet.ts';
import { askTimeline, type Intent } from '../../state/intents.ts';
import { openAgent, openNewAgent, openScreen, openWorkbench, useNavigation } from '../../state/navigation.ts';
import { openPlace } from '../../state/places.ts';
import { handBack, takeOver } from '../../state/take-over.ts';
import { showLatest } from '../../state/timeline-feed.ts';
import { cycleDensity } from '../../state/timeline-view.ts';
import { AGENT_TABS } from '../agent/tabs.tsx';
import { SCREENS } from '../shell/screens.ts';
import { groupAgents } from '../status/agent-groups.ts';

export interface Command {
  label: string;
  /** As `keysOf` names them. */
  keys?: string;
  /** It is listed, and takes its keys, but does nothing now. */
  isDisabled?: boolean;
  /** For a command that opens an agent. */
  agent?: AgentStatus;
  run: () => unknown;
}

const SCREEN_KEYS: Record<string, string> = { fleet: 'Shift+A', search: 'F', spending: 'Shift+S', settings: ',' };

/** All that can be done now, for the palette and the keyboard alike. */
export function commandGroups(): { title: string; commands: Command[] }[] {
  const agents = groupAgents(useFleet.getState().agents).flatMap(({ members }) => members);
  const shown = agents.find(({ id }) => id === useNavigation.getState().agentId);
  return [
    { title: 'This agent', commands: shown ? agentCommands(shown) : [] },
    {
      title: 'Agents',
      commands: agents.map((agent) => ({ label: agent.name, agent, run: () => openAgent(agent.id) })),
    },
    { title: 'Go to', commands: placeCommands(agents, shown) },
    { title: 'Timeline', commands: shown ? timelineCommands(shown) : [] },
    { title: 'All agents', commands: fleetCommands(agents) },
  ].filter(({ commands }) => commands.length > 0);
}

function agentCommands(status: AgentStatus): Command[] {
  const { id, state, want, sessionId } = status;
  const actions: Action[] = ['wake', 'interrupt', 'clear', 'restart', want === 'running' ? 'pause' : 'resume', 'stop'];
  return [
    ...actions.map((action) => ({
      label: `${wordsFor(status, action).label}: ${wordsFor(status, action).hint.toLowerCase()}`,
      keys: ACTION_KEYS[action],
      isDisabled: !isOffered(status, action),
      run: () => act(status, action),
    })),
    {
      label: 'Answer its requests…',
      keys: 'Shift+J',
      isDisabled: !useFleet.getState().approvals.some(({ agentId }) => agentId === id),
      run: () => askTimeline(id, 'answer'),
    },
    state === 'taken-over'
      ? { label: 'Hand back', keys: 'Shift+T', run: () => handBack(id) }
      : { label: 'Take over in a terminal', keys: 'Shift+T', run: () => takeOver(id) },
    {
      label: 'Compact the conversation',
      keys: 'Shift+M',
      isDisabled: sessionId === null || isOff(state),
      run: () => attempt('conversations.compact', { agentId: id }, 'Compacting the conversation'),
    },
    { label: 'Open in editor', keys: 'I', run: () => openPlace('editor', id) },
    { label: 'Show in folder', keys: 'B', run: () => openPlace('folder', id) },
    { label: 'Duplicate the agent', keys: 'Shift+D', run: () => duplicateAgent(id) },
    { label: 'Export the agent…', keys: 'Shift+O', run: () => exportAgent(id) },
  ];
}

function timelineCommands({ id }: AgentStatus): Command[] {
  const ask = (intent: Intent) => () => askTimeline(id, intent);
  const isDisabled = useNavigation.getState().tab !== 'timeline';
  return [
    { label: 'Write a message', keys: 'L', run: ask('write-message') },
    { label: 'Edit the tick prompt', keys: 'E', run: ask('edit-prompt') },
    { label: 'Preview the next tick', keys: 'P', run: () => openWorkbench(id, 'preview') },
    { label: 'Try the draft on past ticks', keys: 'T', run: () => openWorkbench(id, 'trials') },
    { label: 'Filter by outcome or tool', keys: 'Shift+F', run: ask('filter') },
    { label: 'Jump to a date…', keys: 'G', run: ask('jump-to-date') },
    { label: 'Jump to latest', keys: 'Shift+G', isDisabled, run: showLatest },
    { label: 'Change the density', keys: 'D', isDisabled, run: cycleDensity },
    { label: 'Export the timeline…', keys: 'Shift+E', run: ask('export') },
  ];
}

function placeCommands(agents: AgentStatus[], shown: AgentStatus | undefined): Command[] {
  const step = (label: string, keys: string, among: AgentStatus[]): Command => {
    const next = among[(among.findIndex((agent) => agent === shown) + 1) % among.length];
    return { label, keys, isDisabled: !next, run: () => next && openAgent(next.id) };
  };
  return [
    ...SCREENS.map(({ id, label }) => ({ label, keys: SCREEN_KEYS[id], run: () => openScreen(id) })),
    ...AGENT_TABS.flatMap(({ id, label }, index) =>
      shown ? { label: `${label} tab`, keys: String(index + 1), run: () => openAgent(shown.id, id) } : [],
    ),
    step('Next agent that needs you', 'J', agents.filter(needsUser)),
    step('Next agent', 'PageDown', agents),
    step('Previous agent', 'PageUp', agents.toReversed()),
  ];
}

function fleetCommands(agents: AgentStatus[]): Command[] {
  const noneIs = (wanted: AgentStatus['want']): boolean => !agents.some(({ want }) => want === wanted);
  return [
    { label: 'New agent…', keys: 'N', run: openNewAgent },
    { label: 'Import an agent…', keys: 'O', run: importAgent },
    { label: 'Pause all', keys: 'Shift+H', isDisabled: noneIs('running'), run: () => actOnAll('running', 'pause') },
    { label: 'Resume all', keys: 'Shift+Y', isDisabled: noneIs('paused'), run: () => actOnAll('paused', 'resume') },
  ];
}
