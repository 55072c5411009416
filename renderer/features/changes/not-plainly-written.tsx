import type { ReactElement } from 'react';
import { Badge } from '../../ui/badge.tsx';

export function NotPlainlyWritten(): ReactElement {
  return (
    <Badge
      tone="warn"
      title="No call of the agent names this file. A script changed it, or you did while the agent worked."
    >
      May be yours
    </Badge>
  );
}
