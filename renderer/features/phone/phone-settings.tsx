import { Plus } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import { SECOND_MS } from '../../../shared/duration.ts';
import { HERE } from '../../../shared/machines.ts';
import type { Invitation } from '../../../shared/phone.ts';
import { callOn } from '../../state/api.ts';
import { usePeriod } from '../../state/clock.ts';
import { useMachines } from '../../state/machines.ts';
import { useQuery } from '../../state/query.ts';
import { toastProblem } from '../../state/toasts.ts';
import { Button } from '../../ui/button.tsx';
import { SelectField } from '../../ui/field.tsx';
import { ProblemNotice } from '../../ui/notice.tsx';
import { SettingsGroup } from '../../ui/settings-layout.tsx';
import { AddChannelDialog } from './add-channel-dialog.tsx';
import { ChannelRow } from './channel-row.tsx';
import { PairDialog } from './pair-dialog.tsx';

const HINT = 'Alerts go out while nobody is at the window. With no channel, nothing is sent anywhere.';

/** `children` are this computer's settings for all its channels. */
export function PhoneSettings({ children }: { children: ReactNode }): ReactElement {
  const others = useMachines(({ all }) => all).filter(({ number }) => number !== HERE);
  const [chosen, setChosen] = useState(HERE);
  const machine = others.some(({ number }) => number === chosen) ? chosen : HERE;
  const options = [{ number: HERE, name: 'This computer' }, ...others].map(({ number, name }) => ({
    value: String(number),
    label: name,
  }));
  return (
    <SettingsGroup title="Your phone" hint={HINT}>
      {others.length > 0 && (
        <SelectField
          label="Alerts from"
          hint="Each machine sends its own alerts, even while this computer is off."
          value={String(machine)}
          options={options}
          onChange={(value) => setChosen(Number(value))}
        />
      )}
      <Channels key={machine} machine={machine} />
      {machine === HERE && children}
    </SettingsGroup>
  );
}

function Channels({ machine }: { machine: number }): ReactElement {
  const { value: channels = [], problem, refresh } = useQuery('alerts.list', {}, usePeriod(2 * SECOND_MS), machine);
  const [isAdding, setAdding] = useState(false);
  const [pairing, setPairing] = useState<{ name: string; invitation: Invitation } | null>(null);

  async function pair(name: string): Promise<void> {
    const invitation = await callOn(machine, 'alerts.pair', { name });
    if (invitation.ok) setPairing({ name, invitation: invitation.value });
    else toastProblem(invitation.problem);
    refresh();
  }

  return (
    <>
      {problem && <ProblemNotice problem={problem} />}
      {channels.length > 0 && (
        <ul className="divide-y card">
          {channels.map((channel) => (
            <ChannelRow key={channel.name} machine={machine} channel={channel} onPair={pair} onChange={refresh} />
          ))}
        </ul>
      )}
      <Button icon={Plus} onClick={() => setAdding(true)}>
        Add a channel…
      </Button>
      {isAdding && (
        <AddChannelDialog
          machine={machine}
          onAdded={({ kind, name }) => (kind === 'telegram' ? void pair(name) : refresh())}
          onClose={() => setAdding(false)}
        />
      )}
      {pairing && <PairDialog machine={machine} {...pairing} onClose={() => setPairing(null)} />}
    </>
  );
}
