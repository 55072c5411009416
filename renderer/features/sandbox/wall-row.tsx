import { Plus, X } from 'lucide-react';
import { type ReactElement, type ReactNode, useId, useState } from 'react';
import { PACKAGE_HOSTS } from '../../../shared/sandbox/hosts.ts';
import { type SandboxRules, sandboxSchema } from '../../../shared/sandbox/rules.ts';
import { revealHidden } from '../../../shared/timeline/describe-call.ts';
import { Button, IconButton } from '../../ui/button.tsx';
import { asSentence } from '../forms/field-text.ts';

type List = keyof SandboxRules;

const WORDS: Record<List, { title: string; rule: string; add: string; example: string }> = {
  write: {
    title: 'Write',
    rule: 'Its folder, its temporary files and its caches. Never .mcp.json, .claude/, git’s hooks and settings, or its prompt file.',
    add: 'Add a folder',
    example: '~/.cargo',
  },
  read: {
    title: 'Read',
    rule: 'Most of this machine. Not the usual places of your keys and logins, other conversations, or Tickwork’s data.',
    add: 'Add a path',
    example: '~/.config/gh',
  },
  hosts: {
    title: 'Reach',
    rule: 'It asks you for each host that is not listed. This machine’s ports and sockets are closed.',
    add: 'Add a host',
    example: 'api.example.com',
  },
  outside: {
    title: 'Outside',
    rule: 'A command listed here has no walls, and can do whatever you can.',
    add: 'Add a command',
    example: 'docker *',
  },
};

interface WallRowProps {
  list: List;
  values: string[];
  /** False where it failed, which the person has then been told. */
  onAdd: (values: string[]) => Promise<boolean>;
  onRemove: (values: string[]) => Promise<boolean>;
}

/** One wall, and the openings in it. */
export function WallRow({ list, values, onAdd, onRemove }: WallRowProps): ReactElement {
  const { title, rule, add } = WORDS[list];
  const [isAdding, setAdding] = useState(false);
  const hasPreset = list === 'hosts' && PACKAGE_HOSTS.every((host) => values.includes(host));
  const singles = hasPreset ? values.filter((host) => !PACKAGE_HOSTS.includes(host)) : values;
  return (
    <div role="group" aria-label={title} className="flex gap-3 px-3.5 py-2.25">
      <h3 className="w-14 shrink-0 font-medium">{title}</h3>
      <div className="min-w-0 flex-1 space-y-1.5">
        <p className="text-muted">{rule}</p>
        <div className="flex flex-wrap items-center gap-1.5">
          {hasPreset && (
            <Chip name="package managers" hint={PACKAGE_HOSTS.join(', ')} onRemove={() => onRemove(PACKAGE_HOSTS)}>
              Package managers
            </Chip>
          )}
          {singles.map((value) => (
            <Chip key={value} name={value} onRemove={() => onRemove([value])}>
              <code>{revealHidden(value)}</code>
            </Chip>
          ))}
          <Button small icon={Plus} aria-expanded={isAdding} onClick={() => setAdding(!isAdding)}>
            {add}
          </Button>
          {list === 'hosts' && !hasPreset && (
            <Button small icon={Plus} title={PACKAGE_HOSTS.join(', ')} onClick={() => onAdd(PACKAGE_HOSTS)}>
              Add package managers
            </Button>
          )}
        </div>
        {isAdding && <NewOpening list={list} onAdd={onAdd} onClose={() => setAdding(false)} />}
      </div>
    </div>
  );
}

function Chip(props: { name: string; hint?: string; onRemove: () => unknown; children: ReactNode }): ReactElement {
  const { name, hint, onRemove, children } = props;
  return (
    <span title={hint} className="flex min-w-0 items-center rounded-md bg-hover pl-2 text-sm wrap-anywhere">
      {children}
      <IconButton small icon={X} label={`Remove ${name}`} onClick={onRemove} />
    </span>
  );
}

function NewOpening(props: Pick<WallRowProps, 'list' | 'onAdd'> & { onClose: () => void }): ReactElement {
  const { list, onAdd, onClose } = props;
  const [typed, setTyped] = useState('');
  const [mistake, setMistake] = useState<string>();
  const mistakeId = useId();

  async function add(): Promise<void> {
    const values = [typed.trim()];
    const found = sandboxSchema.safeParse({ [list]: values }).error?.issues[0]?.message;
    if (found !== undefined) setMistake(asSentence(found));
    else if (await onAdd(values)) onClose();
  }

  return (
    <form
      className="flex flex-wrap gap-x-2 gap-y-1.5"
      onSubmit={(event) => {
        event.preventDefault();
        void add();
      }}
    >
      <input
        autoFocus
        aria-label={WORDS[list].add}
        aria-invalid={mistake !== undefined}
        aria-describedby={mistakeId}
        spellCheck={false}
        placeholder={`Such as ${WORDS[list].example}`}
        className="h-7.5 control min-w-32 flex-1 font-mono text-sm placeholder:font-sans"
        value={typed}
        onChange={(event) => {
          setTyped(event.target.value);
          setMistake(undefined);
        }}
        onKeyDown={({ key }) => key === 'Escape' && onClose()}
      />
      <Button type="submit" disabled={typed.trim() === ''}>
        Add
      </Button>
      <p id={mistakeId} role="alert" className="basis-full text-sm wrap-anywhere text-bad empty:hidden">
        {mistake}
      </p>
    </form>
  );
}
