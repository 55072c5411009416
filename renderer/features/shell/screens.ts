import { ChartColumn, LayoutList, type LucideIcon, Search, Settings } from 'lucide-react';
import type { ComponentType } from 'react';
import { lazily } from '../../ui/lazily.tsx';
import { FleetScreen } from '../fleet/fleet-screen.tsx';

interface ScreenEntry {
  id: string;
  label: string;
  icon: LucideIcon;
  Screen: ComponentType;
}

/** The screens at the top of the sidebar. The first is the one that the app opens with; load the others lazily. */
export const SCREENS: [ScreenEntry, ...ScreenEntry[]] = [
  { id: 'fleet', label: 'All agents', icon: LayoutList, Screen: FleetScreen },
  {
    id: 'search',
    label: 'Search',
    icon: Search,
    Screen: lazily(async () => (await import('../search/search-screen.tsx')).SearchScreen, 'the screen'),
  },
  {
    id: 'spending',
    label: 'Spending',
    icon: ChartColumn,
    Screen: lazily(async () => (await import('../spending/spending-screen.tsx')).SpendingScreen, 'the screen'),
  },
  {
    id: 'settings',
    label: 'App settings',
    icon: Settings,
    Screen: lazily(async () => (await import('../settings/settings-screen.tsx')).SettingsScreen, 'the screen'),
  },
];

export const NewAgentDialog = lazily(async () => (await import('../agent-form/new-agent-dialog.tsx')).NewAgentDialog);
