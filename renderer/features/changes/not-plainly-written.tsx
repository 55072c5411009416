import type { ReactElement } from 'react';
import { Badge } from '../../ui/badge.tsx';

export function NotPlainlyWritten(): ReactElement {
  return (
    <Badge
      tone="warn"
      title="The agent did not edit this file directly. A script changed it, or you did while the agent worked."
    >
      May be yours
    </Badge>
  );
}
