import type { ReactElement } from 'react';
import { useFleet } from '../../state/fleet.ts';

interface AgentFilterProps {
  /** Undefined for all of them. */
  value: number | undefined;
  onChange: (agentId: number | undefined) => void;
  className: string;
}

export function AgentFilter({ value, onChange, className }: AgentFilterProps): ReactElement {
  const agents = useFleet((fleet) => fleet.agents);
  return (
    <select
      aria-label="Agent"
      className={`control w-44 shrink-0 truncate ${className}`}
      value={value ?? ''}
      onChange={({ target }) => onChange(target.value === '' ? undefined : Number(target.value))}
    >
      <option value="">Every agent</option>
      {value !== undefined && !agents.has(value) && <option value={value}>A deleted agent</option>}
      {[...agents.values()]
        .sort((a, b) => a.name.localeCompare(b.name))
        .map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
    </select>
  );
}
