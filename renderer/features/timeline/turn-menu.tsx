import { Copy, Ellipsis, FileJson, FileText, History, Pin, ScrollText } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { TimelineExport } from '../../../shared/api/browse.ts';
import type { Entry } from '../../../shared/ledger.ts';
import { turnName } from '../../../shared/timeline/turn-name.ts';
import { attempt } from '../../state/api.ts';
import { askToUndo } from '../../state/changes.ts';
import { copyEntry, saveTimeline } from '../../state/timeline-export.ts';
import { IconButton } from '../../ui/button.tsx';
import { Menu } from '../../ui/menu.tsx';
import { SentTextDialog } from '../prompt/sent-text-dialog.tsx';

export function TurnMenu({ entry }: { entry: Entry }): ReactElement {
  const { agentId, id: entryId } = entry;
  const name = turnName(entry).toLowerCase();
  const saveAs = (format: TimelineExport['format']) => () => saveTimeline({ agentId, span: { entryId }, format }, name);
  const undoBack = {
    label: 'Undo back to here…',
    icon: History,
    onSelect: () => askToUndo(agentId, { entryId, andLater: true }),
  };
  const [showsText, setShowsText] = useState(false);
  const showText = { label: 'Show what it was sent', icon: ScrollText, onSelect: () => setShowsText(true) };
  const pin = {
    label: 'Pin as an example',
    icon: Pin,
    disabled: entry.endedAt === null,
    onSelect: () => attempt('pins.set', { agentId, tickId: entryId, isPinned: true }, `Trials now begin with ${name}`),
  };
  return (
    <>
      <Menu
        items={[
          ...(entry.kind === 'tick' ? [showText, pin] : []),
          { label: 'Copy as Markdown', icon: Copy, onSelect: () => copyEntry(agentId, entryId) },
          { label: 'Export as Markdown…', icon: FileText, onSelect: saveAs('markdown') },
          { label: 'Export as JSON Lines…', icon: FileJson, onSelect: saveAs('jsonl') },
          ...(entry.changes?.files ? [undoBack] : []),
        ]}
      >
        <IconButton small icon={Ellipsis} label={`Copy or export ${name}`} className="mr-2 -ml-1.5" />
      </Menu>
      {showsText && <SentTextDialog tick={entry} onClose={() => setShowsText(false)} />}
    </>
  );
}
