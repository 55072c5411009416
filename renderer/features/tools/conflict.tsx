import { structuredPatch } from 'diff';
import { type ReactElement, useState } from 'react';
import type { Hunk } from '../../../shared/events.ts';
import { maskText } from '../../../shared/mcp/masking.ts';
import { MCP_FILE } from '../../../shared/mcp/parse-file.ts';
import { type McpDraft, setMcpDraft } from '../../state/mcp-drafts.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Notice } from '../../ui/notice.tsx';
import { FileDiff } from '../trust/file-diff.tsx';
import { toEditorText } from './editor-text.ts';
import type { McpDocument } from './mcp-document.ts';
import { mergeTexts } from './merge-texts.ts';

interface ConflictProps {
  mcp: McpDocument;
  draft: McpDraft;
}

export function ConflictNotice({ mcp, draft }: ConflictProps): ReactElement {
  const [isOpen, setOpen] = useState(false);
  const toggle = (): void => {
    setOpen(!isOpen);
  };
  return (
    <>
      <Notice>
        <p>The file changed on disk while you were editing.</p>
        <Button className="mt-2" onClick={toggle}>
          Resolve…
        </Button>
      </Notice>
      {isOpen && <ConflictDialog mcp={mcp} draft={draft} onClose={toggle} />}
    </>
  );
}

/** Each choice only changes the draft. Nothing is written until the person saves it. */
function ConflictDialog({
  mcp: { agentId, disk },
  draft,
  onClose,
}: ConflictProps & { onClose: () => void }): ReactElement {
  const merged = mergeTexts(draft.base ?? '', draft.text, disk.text ?? '');
  const choose = (text: string | null) => (): void => {
    setMcpDraft(agentId, { ...draft, text: text ?? '', base: disk.text });
  };
  return (
    <Dialog
      wide
      title={`${MCP_FILE} changed on disk`}
      description={
        merged === null
          ? 'The two changes overlap, so choose one. Nothing is written until you save.'
          : 'The two changes can be combined. Nothing is written until you save.'
      }
      onClose={onClose}
      footer={
        <>
          <Button onClick={choose(disk.text)}>Take the disk’s</Button>
          <Button onClick={choose(draft.text)}>Keep mine</Button>
          {merged !== null && (
            <Button variant="primary" onClick={choose(merged)}>
              Keep both
            </Button>
          )}
        </>
      }
    >
      <div className="space-y-3">
        <FileDiff
          title={disk.text === null ? 'Deleted on disk' : 'On disk'}
          hunks={maskedHunks(draft.base, disk.text)}
        />
        <FileDiff title="In your draft" hunks={maskedHunks(draft.base, draft.text)} />
      </div>
    </Dialog>
  );
}

function maskedHunks(from: string | null, to: string | null): Hunk[] {
  const shown = (text: string | null): string => maskText(toEditorText(text ?? ''));
  return structuredPatch('', '', shown(from), shown(to), '', '', { context: 2 }).hunks;
}
