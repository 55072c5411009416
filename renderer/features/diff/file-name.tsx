import { SquareArrowRight, SquareDot, SquareMinus, SquarePlus } from 'lucide-react';
import type { ReactElement } from 'react';
import type { ChangedFile } from '../../../shared/api/changes.ts';

const STATUS_LOOKS = {
  added: { Icon: SquarePlus, label: 'Added', colour: 'text-good-mark' },
  changed: { Icon: SquareDot, label: 'Changed', colour: 'text-warn-mark' },
  deleted: { Icon: SquareMinus, label: 'Deleted', colour: 'text-bad-mark' },
  renamed: { Icon: SquareArrowRight, label: 'Renamed', colour: 'text-accent' },
};

export function StatusMark({ status }: Pick<ChangedFile, 'status'>): ReactElement {
  const { Icon, label, colour } = STATUS_LOOKS[status];
  return (
    <span role="img" aria-label={label} title={label} className={`shrink-0 ${colour}`}>
      <Icon size={14} />
    </span>
  );
}

/** Short of room, the folder gives way before the name. */
export function FilePath({ path }: { path: string }): ReactElement {
  const nameAt = path.lastIndexOf('/') + 1;
  return (
    <span className="flex min-w-0 flex-1" title={path}>
      {nameAt > 0 && <span className="min-w-3 truncate text-muted">{path.slice(0, nameAt)}</span>}
      <span className="max-w-[calc(100%-0.75rem)] shrink-0 truncate">{path.slice(nameAt)}</span>
    </span>
  );
}
