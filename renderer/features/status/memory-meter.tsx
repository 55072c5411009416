import type { ReactElement } from 'react';
import { formatCount, MEGABYTE } from '../../../shared/format.ts';
import { useMemory } from '../../state/memory.ts';
import { Meter } from '../../ui/meter.tsx';

const GIGABYTE = 1024 * MEGABYTE;

/** `212 MB`, `1.4 GB`. */
export function formatMemory(bytes: number): string {
  return bytes < GIGABYTE ? `${formatCount(Math.round(bytes / MEGABYTE))} MB` : `${(bytes / GIGABYTE).toFixed(1)} GB`;
}

export function MemoryMeter({ agentId }: { agentId: number }): ReactElement {
  const uses = useMemory();
  const { processCount = 0, bytes = 0 } = uses?.find((use) => use.agentId === agentId) ?? {};
  const processes = `${formatCount(processCount)} ${processCount === 1 ? 'process' : 'processes'}`;
  return (
    <Meter
      label={processCount > 0 ? `Memory, ${processes}` : 'Memory'}
      title="Resident memory of Claude Code, its servers and all that they started"
      text={processCount > 0 ? formatMemory(bytes) : uses ? 'No process' : '–'}
      share={null}
    />
  );
}
