import { Timer } from 'lucide-react';
import type { ReactElement } from 'react';
import { useFleet } from '../../state/fleet.ts';
import { openNewAgent } from '../../state/navigation.ts';
import { Button } from '../../ui/button.tsx';
import { EmptyState } from '../../ui/empty-state.tsx';
import { Page, Section } from '../../ui/layout.tsx';
import { groupAgents } from '../status/agent-groups.ts';
import { FleetRow } from './fleet-row.tsx';
import { NeedsYou } from './needs-you.tsx';

export function FleetScreen(): ReactElement {
  const agents = useFleet((fleet) => fleet.agents);
  const ordered = groupAgents(agents).flatMap(({ members }) => members);
  if (ordered.length === 0) {
    return (
      <EmptyState
        icon={Timer}
        title="No agents yet"
        actions={
          <Button variant="primary" onClick={openNewAgent}>
            Create your first agent
          </Button>
        }
      >
        An agent is a folder and a prompt. Tickwork keeps Claude Code running there, sends the prompt on every tick, and
        shows you what came of it.
      </EmptyState>
    );
  }
  return (
    <Page title="All agents">
      <NeedsYou agents={ordered} />
      <Section title="Agents">
        <ul className="@container divide-y card">
          {ordered.map((status) => (
            <FleetRow key={status.id} status={status} lastWork={null} />
          ))}
        </ul>
      </Section>
    </Page>
  );
}
