import { FolderOpen, SquarePen } from 'lucide-react';
import type { ReactElement } from 'react';
import { HERE, machineOf } from '../../../shared/machines.ts';
import { openPlace } from '../../state/places.ts';
import { IconButton } from '../../ui/button.tsx';

/** For a file of the agent's, or without a path for its workplace. */
export function PlaceButtons({ agentId, path }: { agentId: number; path?: string }): ReactElement | null {
  if (machineOf(agentId) !== HERE) return null;
  return (
    <span className="flex shrink-0">
      <IconButton small icon={SquarePen} label="Open in editor" onClick={() => openPlace('editor', agentId, path)} />
      <IconButton small icon={FolderOpen} label="Show in folder" onClick={() => openPlace('folder', agentId, path)} />
    </span>
  );
}
