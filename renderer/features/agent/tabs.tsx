import type { ComponentType } from 'react';
import { lazily } from '../../ui/lazily.tsx';
import { Loading } from '../../ui/loading.tsx';
import type { EarlyTabProps, TabProps } from './tab-props.ts';

interface TabEntry {
  id: string;
  label: string;
  /** Rendered inside a flex row that fills the window below the tabs. */
  Panel: ComponentType<EarlyTabProps>;
}

export const AGENT_TABS: [TabEntry, ...TabEntry[]] = [
  {
    id: 'timeline',
    label: 'Timeline',
    Panel: lazily(async () => (await import('../timeline/timeline-tab.tsx')).TimelineTab, 'the agent'),
  },
  tab('changes', 'Changes', async () => (await import('../changes/changes-tab.tsx')).ChangesTab),
  tab('tools', 'Tools', async () => (await import('../tools/tools-tab.tsx')).ToolsTab),
  tab('triggers', 'Triggers', async () => (await import('../triggers/triggers-tab.tsx')).TriggersTab),
  tab(
    'conversations',
    'Conversations',
    async () => (await import('../conversations/conversations-tab.tsx')).ConversationsTab,
  ),
  tab('terminal', 'Raw log', async () => (await import('../terminal/terminal-tab.tsx')).TerminalTab),
  tab('settings', 'Settings', async () => (await import('../agent-form/settings-tab.tsx')).SettingsTab),
];

/** A tab's code is loaded when it is first opened, and it is shown once the definition is there. */
function tab(id: string, label: string, load: () => Promise<ComponentType<TabProps>>): TabEntry {
  const Tab = lazily(load, 'the agent');
  return {
    id,
    label,
    Panel: ({ status, agent }) => (agent ? <Tab status={status} agent={agent} /> : <Loading what="the agent" />),
  };
}
