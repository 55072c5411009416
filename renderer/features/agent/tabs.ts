import type { ComponentType } from 'react';
import { lazily } from '../../ui/lazily.tsx';
import type { TabProps } from './tab-props.ts';

interface TabEntry {
  id: string;
  label: string;
  /** Rendered inside a flex row that fills the window below the tabs. */
  Panel: ComponentType<TabProps>;
}

export const AGENT_TABS: [TabEntry, ...TabEntry[]] = [
  tab('timeline', 'Timeline', async () => (await import('../timeline/timeline-tab.tsx')).TimelineTab),
  tab('tools', 'Tools', async () => (await import('../tools/tools-tab.tsx')).ToolsTab),
  tab('triggers', 'Triggers', async () => (await import('../triggers/triggers-tab.tsx')).TriggersTab),
  tab(
    'conversations',
    'Conversations',
    async () => (await import('../conversations/conversations-tab.tsx')).ConversationsTab,
  ),
  tab('terminal', 'Terminal', async () => (await import('../terminal/terminal-tab.tsx')).TerminalTab),
  tab('settings', 'Settings', async () => (await import('../agent-form/settings-tab.tsx')).SettingsTab),
];

/** A tab's code is loaded when it is first opened. */
function tab(id: string, label: string, load: () => Promise<ComponentType<TabProps>>): TabEntry {
  return { id, label, Panel: lazily(load, 'the agent') };
}
