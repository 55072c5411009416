import { Command as Cmdk } from 'cmdk';
import { Search } from 'lucide-react';
import { Dialog } from 'radix-ui';
import { type ReactElement, useState } from 'react';
import { flushSync } from 'react-dom';
import { useNavigation } from '../../state/navigation.ts';
import { Badge } from '../../ui/badge.tsx';
import { SandboxMark } from '../sandbox/sandbox-mark.tsx';
import { StateMark } from '../status/state-mark.tsx';
import { StatusLine } from '../status/status-line.tsx';
import { type Command, commandGroups } from './commands.ts';
import { formatKeys } from './keys.ts';

export function Palette(): ReactElement {
  // Fixed while it is open, so that no row moves or changes its meaning under the person's finger.
  const [groups] = useState(commandGroups);
  const [opener] = useState(document.activeElement);
  const [query, setQuery] = useState('');
  const words = query.toLowerCase().split(/\s+/);
  const isExact = ({ label }: Command): boolean => label.toLowerCase() === query.trim().toLowerCase();
  const found = groups
    .map(({ title, commands }) => ({
      title,
      commands: commands
        .filter(({ label }) => words.every((word) => label.toLowerCase().includes(word)))
        .sort((a, b) => Number(isExact(b)) - Number(isExact(a))),
    }))
    .filter(({ commands }) => commands.length > 0)
    .sort((a, b) => Number(b.commands.some(isExact)) - Number(a.commands.some(isExact)));

  /** The focus goes back first, so that a command which moves it has the last word. */
  function close(): void {
    flushSync(() => useNavigation.setState({ isPaletteOpen: false }));
    if (opener instanceof HTMLElement) opener.focus();
  }

  return (
    <Dialog.Root open onOpenChange={close}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-20 flex items-start justify-center bg-scrim px-6 pt-[14vh]">
          <Dialog.Content
            aria-describedby={undefined}
            className="w-full max-w-150 card rounded-xl! shadow-float outline-none"
          >
            <Dialog.Title className="sr-only">Commands</Dialog.Title>
            <Cmdk label="Command or agent" loop shouldFilter={false} vimBindings={false}>
              <div className="flex items-center gap-2.5 border-b px-4">
                <Search size={15} className="text-muted" />
                <Cmdk.Input
                  placeholder="Type a command or an agent’s name"
                  className="h-12 flex-1 text-lg outline-none"
                  value={query}
                  onValueChange={setQuery}
                />
                <Badge>Esc</Badge>
              </div>
              <Cmdk.List label="Commands" className="max-h-[min(26rem,60vh)] scroll-py-9 overflow-y-auto p-1.5">
                <Cmdk.Empty className="px-3 py-6 text-center text-muted">
                  Nothing has that name. To look through what agents did, use Search.
                </Cmdk.Empty>
                {found.map(({ title, commands }) => (
                  <Cmdk.Group
                    key={title}
                    heading={<p className="px-2.5 pt-2 pb-1 text-xs font-semibold text-muted">{title}</p>}
                    value={title}
                  >
                    {commands.map((command) => (
                      <Item key={command.label} group={title} command={command} close={close} />
                    ))}
                  </Cmdk.Group>
                ))}
              </Cmdk.List>
            </Cmdk>
          </Dialog.Content>
        </Dialog.Overlay>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

function Item({ group, command, close }: { group: string; command: Command; close: () => void }): ReactElement {
  const { label, keys, agent, isDisabled, run } = command;
  return (
    <Cmdk.Item
      value={`${group} ${label}`}
      disabled={isDisabled}
      className="flex h-8 cursor-default items-center gap-2.5 rounded-md px-2.5 aria-disabled:opacity-45 aria-selected:bg-hover"
      onSelect={() => {
        close();
        run();
      }}
    >
      {agent && <StateMark state={agent.state} />}
      <span className="flex min-w-0 flex-1 items-center gap-1.5">
        <span className="truncate">{label}</span>
        {agent && <SandboxMark status={agent} />}
      </span>
      <span className="max-w-1/2 truncate text-sm text-muted">
        {agent ? <StatusLine status={agent} /> : keys && <Badge>{formatKeys(keys)}</Badge>}
      </span>
    </Cmdk.Item>
  );
}
