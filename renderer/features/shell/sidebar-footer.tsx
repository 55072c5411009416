import type { ReactElement } from 'react';
import { useShallow } from 'zustand/shallow';
import { actOnAll } from '../../state/actions.ts';
import { useFleet } from '../../state/fleet.ts';
import { useLaunch } from '../../state/launch.ts';
import { openNewAgent } from '../../state/navigation.ts';
import { Button } from '../../ui/button.tsx';
import { Meter } from '../../ui/meter.tsx';
import { SpendMeter } from '../status/spend-meter.tsx';

const USAGE_LABELS: Record<string, string> = { five_hour: '5-hour usage', seven_day: '7-day usage' };

export function SidebarFooter(): ReactElement {
  const status = useFleet((fleet) => fleet.status);
  const isDemo = useLaunch((launch) => launch?.isDemo);
  const wants = useFleet(useShallow(({ agents }) => new Set([...agents.values()].map(({ want }) => want))));
  return (
    <div className="space-y-3 px-5 pt-2 pb-4">
      {isDemo && (
        <p className="text-sm text-muted">
          The model is scripted. Claude Code and its tools are real, and nothing is charged.
        </p>
      )}
      {status?.usage.map(({ name, used, resetsAt }) => (
        <Meter
          key={name}
          label={USAGE_LABELS[name] ?? `${name.replaceAll('_', ' ')} usage`}
          text={`${String(Math.round(used * 100))}%`}
          share={used}
          title={`Resets ${new Date(resetsAt).toLocaleString()}`}
        />
      ))}
      {status && status.limitTodayUsd !== null && <SpendMeter label="Today (est.)" spending={status} />}
      <div className="flex gap-2">
        <Button className="flex-1 px-2!" onClick={openNewAgent}>
          New agent
        </Button>
        {wants.has('paused') && !wants.has('running') ? (
          <Button className="px-2! xl:px-3!" onClick={() => actOnAll('paused', 'resume')}>
            Resume all
          </Button>
        ) : (
          <Button
            className="px-2! xl:px-3!"
            disabled={!wants.has('running')}
            onClick={() => actOnAll('running', 'pause')}
          >
            Pause all
          </Button>
        )}
      </div>
    </div>
  );
}
