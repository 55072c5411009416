import { ChartColumn, LayoutList, type LucideIcon, Search, Settings } from 'lucide-react';
import { type ComponentType, lazy } from 'react';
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
    Screen: lazy(async () => ({ default: (await import('../search/search-screen.tsx')).SearchScreen })),
  },
  {
    id: 'spending',
    label: 'Spending',
    icon: ChartColumn,
    Screen: lazy(async () => ({ default: (await import('../spending/spending-screen.tsx')).SpendingScreen })),
  },
  {
    id: 'settings',
    label: 'App settings',
    icon: Settings,
    Screen: lazy(async () => ({ default: (await import('../settings/settings-screen.tsx')).SettingsScreen })),
  },
];

export const NewAgentDialog = lazy(async () => ({
  default: (await import('../agent-form/new-agent-dialog.tsx')).NewAgentDialog,
}));
