import { Sunrise } from 'lucide-react';
import { memo, type ReactElement } from 'react';
import { ownName } from '../../../shared/machines.ts';
import { type AgentStatus, needsUser } from '../../../shared/status.ts';
import { useFleet } from '../../state/fleet.ts';
import { useLaunch } from '../../state/launch.ts';
import { openAgent, openScreen, useNavigation } from '../../state/navigation.ts';
import { usePresence, useTellPresence } from '../../state/presence.ts';
import { Badge } from '../../ui/badge.tsx';
import { ResizeHandle, usePanelSize } from '../../ui/resize-handle.tsx';
import { scrollIntoView } from '../../ui/scroll-into-view.ts';
import { formatKeys } from '../commands/keys.ts';
import { PALETTE_KEYS } from '../commands/shortcuts.tsx';
import { TroubledMachines } from '../machines/machine-state.tsx';
import { SandboxMark } from '../sandbox/sandbox-mark.tsx';
import { groupAgents } from '../status/agent-groups.ts';
import { StateMark } from '../status/state-mark.tsx';
import { StatusLine } from '../status/status-line.tsx';
import { SCREENS } from './screens.ts';
import { SidebarFooter } from './sidebar-footer.tsx';

const ROW =
  'w-full rounded-lg border border-transparent px-2.5 py-1.5 text-left -outline-offset-2 hover:bg-hover/60 aria-[current=true]:border-line aria-[current=true]:bg-card';

export function Sidebar(): ReactElement {
  useTellPresence();
  const isDemo = useLaunch((launch) => launch?.isDemo);
  const width = usePanelSize('Sidebar');
  return (
    <nav
      aria-label="Screens and agents"
      className="relative flex w-52 max-w-[max(13rem,100%-43rem)] min-w-52 shrink-0 flex-col border-r bg-side xl:w-61"
      style={{ width }}
    >
      <div className="flex h-13 shrink-0 items-center gap-2 px-5 pt-2">
        <span className="text-lg font-semibold">Tickwork</span>
        {isDemo && <Badge tone="accent">Demo</Badge>}
        <button
          title="Commands and their shortcuts"
          className="ml-auto shrink-0 rounded-sm bg-hover px-1.5 py-0.5 text-xs text-muted hover:text-ink"
          onClick={() => useNavigation.setState({ isPaletteOpen: true })}
        >
          <span className="sr-only">Commands, </span>
          {formatKeys(PALETTE_KEYS)}
        </button>
      </div>
      <ScreenLinks />
      <AgentList />
      <TroubledMachines />
      <SidebarFooter />
      <ResizeHandle panel="Sidebar" edge="right" />
    </nav>
  );
}

function ScreenLinks(): ReactElement {
  const screen = useNavigation((navigation) => navigation.screen);
  const agentId = useNavigation((navigation) => navigation.agentId);
  const isOnAgent = useFleet(({ agents }) => agentId !== null && agents.has(agentId));
  const waiting = useFleet(({ agents }) => [...agents.values()].filter(needsUser).length);
  const hasUnread = usePresence((presence) => presence.hasUnread) && (isOnAgent || screen !== 'fleet');
  return (
    <div className="px-2.5">
      {SCREENS.map(({ id, label, icon: Icon }) => (
        <button
          key={id}
          aria-current={!isOnAgent && id === screen}
          className={`${ROW} flex items-center gap-2 text-muted aria-[current=true]:text-ink`}
          onClick={() => {
            openScreen(id);
          }}
        >
          <Icon size={14} className="-ml-px shrink-0" />
          <span className="flex-1 truncate">{label}</span>
          {id === 'fleet' && waiting > 0 && (
            <Badge tone="warn">{`${String(waiting)} ${waiting === 1 ? 'needs' : 'need'} you`}</Badge>
          )}
        </button>
      ))}
      {hasUnread && (
        <button className={`${ROW} flex items-center gap-2 text-accent`} onClick={() => openScreen('fleet')}>
          <Sunrise size={14} className="-ml-px shrink-0" />
          While you were away
        </button>
      )}
    </div>
  );
}

/** One flat list, so that a row keeps the keyboard's focus when it moves to another group. */
function AgentList(): ReactElement {
  const agents = useFleet((fleet) => fleet.agents);
  const agentId = useNavigation((navigation) => navigation.agentId);
  return (
    <div className="min-h-0 flex-1 overflow-y-auto px-2.5 pb-2">
      {groupAgents(agents).flatMap(({ title, members }) => [
        <h2 key={title} className="px-2.75 pt-4 pb-1.5 text-xs font-semibold text-muted">
          {title}
        </h2>,
        ...members.map((status) => <AgentRow key={status.id} status={status} isCurrent={status.id === agentId} />),
      ])}
    </div>
  );
}

/** Not during the commit, where it would force a layout of a screen that is half built. */
function revealOnceDrawn(row: HTMLElement | null): void {
  if (row) requestAnimationFrame(() => scrollIntoView(row));
}

const AgentRow = memo(function AgentRow({ status, isCurrent }: { status: AgentStatus; isCurrent: boolean }) {
  const name = ownName(status);
  return (
    <button
      ref={isCurrent ? revealOnceDrawn : undefined}
      aria-current={isCurrent}
      title={status.name}
      className={`${ROW} mb-0.5 grid grid-cols-[auto_1fr] items-center gap-x-2.5`}
      onClick={() => {
        openAgent(status.id);
      }}
    >
      <StateMark state={status.state} />
      <span className="flex min-w-0 items-center gap-1.5">
        <span className="truncate font-semibold">
          {name}
          {name !== status.name && <span className="font-normal text-muted">{status.name.slice(name.length)}</span>}
        </span>
        <SandboxMark status={status} />
      </span>
      <span className="col-start-2 truncate text-sm text-muted tabular-nums">
        <StatusLine status={status} />
      </span>
    </button>
  );
});
