import type { ReactElement } from 'react';
import type { Entry } from '../../../shared/ledger.ts';
import { describeSize, wholeText } from '../../../shared/tick-text.ts';
import { turnName } from '../../../shared/timeline/turn-name.ts';
import { useQuery } from '../../state/query.ts';
import { Dialog } from '../../ui/dialog.tsx';
import { ProblemNotice } from '../../ui/notice.tsx';
import { TickTextView } from './tick-text-view.tsx';

export function SentTextDialog({ tick, onClose }: { tick: Entry; onClose: () => void }): ReactElement {
  const { value: text, problem } = useQuery('tick.text', { agentId: tick.agentId, entryId: tick.id });
  return (
    <Dialog
      wide
      title={`What ${turnName(tick).toLowerCase()} was sent`}
      description={text && `With prompt v${String(tick.promptVersion)}, ${describeSize(wholeText(text))} in all.`}
      onClose={onClose}
    >
      {problem ? <ProblemNotice problem={problem} /> : text && <TickTextView text={text} />}
    </Dialog>
  );
}
