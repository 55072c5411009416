import { json } from '@codemirror/lang-json';
import { EditorView, lineNumbers, placeholder } from '@codemirror/view';
import { Eye, EyeOff } from 'lucide-react';
import { type ReactElement, useMemo, useRef, useState } from 'react';
import type { Diagnostic } from '../../../shared/mcp/diagnostic.ts';
import { secretSpans } from '../../../shared/mcp/masking.ts';
import { MCP_FILE } from '../../../shared/mcp/parse-file.ts';
import { setMcpDraft } from '../../state/mcp-drafts.ts';
import { useUnsavedReminder } from '../../state/unsaved.ts';
import { Badge } from '../../ui/badge.tsx';
import { Button, IconButton } from '../../ui/button.tsx';
import { CodeEditor } from '../../ui/code-editor.tsx';
import { SidePanel } from '../../ui/layout.tsx';
import { ProblemNotice } from '../../ui/notice.tsx';
import { ConflictNotice } from './conflict.tsx';
import { DiagnosticList } from './diagnostic-list.tsx';
import { COVERED_SECRETS, underlines } from './editor-marks.ts';
import { fromEditorText, toEditorOffset, toEditorText } from './editor-text.ts';
import type { FileCheck } from './mcp-check.ts';
import type { McpDocument } from './mcp-document.ts';

/** Wrapped in so narrow a column, JSON loses the indentation that it is read by. */
const UNWRAPPED = EditorView.theme({ '.cm-content.cm-lineWrapping': { whiteSpace: 'pre', flexShrink: 0 } });
const GUTTER = EditorView.theme({
  '.cm-gutters.cm-gutters': { background: 'var(--color-card)', color: 'var(--color-muted)', border: 'none' },
});
const LANGUAGE = [json(), lineNumbers(), GUTTER, UNWRAPPED, placeholder('{ "mcpServers": { … } }')];

/** The raw editor, with what is wrong in the text and the way to save it. */
export function FilePanel({ mcp, check }: { mcp: McpDocument; check: FileCheck }): ReactElement {
  const { agentId, disk, draft, file, isInConflict } = mcp;
  const { text, fatal } = file;
  const { diagnostics, isCurrent } = check;
  const host = useRef<HTMLDivElement>(null);
  const [isRevealed, setRevealed] = useState(false);
  const hasSecrets = useMemo(() => secretSpans(text).length > 0, [text]);
  const extensions = useMemo(
    () => [LANGUAGE, isRevealed ? [] : COVERED_SECRETS, isCurrent ? underlines(text, diagnostics) : []],
    [isRevealed, isCurrent, text, diagnostics],
  );
  useUnsavedReminder(draft !== undefined, `Your changes to ${MCP_FILE} are not saved yet. They wait for you in Tools.`);
  const canSave = draft !== undefined && fatal === null && !isInConflict;
  const save = (): Promise<void> | undefined => (canSave ? mcp.save(draft) : undefined);

  function goTo({ offset }: Diagnostic): void {
    const view = host.current && EditorView.findFromDOM(host.current);
    view?.dispatch({ selection: { anchor: toEditorOffset(text, offset) }, scrollIntoView: true });
    view?.focus();
  }

  return (
    <SidePanel wide label={MCP_FILE}>
      <header className="flex h-6 shrink-0 items-center gap-1.5">
        <h2 className="flex-1 font-semibold" title={disk.path}>
          {MCP_FILE}
        </h2>
        <span role="status">
          {draft ? (
            <Badge tone="accent">Draft</Badge>
          ) : (
            <span className={disk.isApplied ? 'text-muted' : 'text-warn'}>{describeDisk(mcp)}</span>
          )}
        </span>
        {hasSecrets && (
          <IconButton
            small
            icon={isRevealed ? EyeOff : Eye}
            label={isRevealed ? 'Hide secrets' : 'Show secrets'}
            onClick={() => {
              setRevealed(!isRevealed);
            }}
          />
        )}
      </header>
      {disk.problem ? (
        <ProblemNotice problem={disk.problem} />
      ) : (
        <>
          <div ref={host} className="min-h-32 flex-1">
            <CodeEditor
              label={MCP_FILE}
              className="h-full"
              value={toEditorText(text)}
              extensions={extensions}
              onSave={save}
              onChange={(typed) => {
                mcp.type(fromEditorText(text, typed));
              }}
            />
          </div>
          <DiagnosticList mcp={mcp} check={check} onGoTo={goTo} />
          {draft && isInConflict && <ConflictNotice mcp={mcp} draft={draft} />}
          <footer className="flex shrink-0 items-center gap-2">
            <p className="min-w-0 flex-1 truncate text-muted">{draft ? 'Not saved' : 'Applies without a restart'}</p>
            {draft && (
              <Button
                onClick={() => {
                  setMcpDraft(agentId, null);
                }}
              >
                Discard
              </Button>
            )}
            <Button variant="primary" disabled={!canSave} onClick={save}>
              Save
            </Button>
          </footer>
        </>
      )}
    </SidePanel>
  );
}

function describeDisk({ disk }: McpDocument): string {
  if (!disk.isApplied) return 'Not applied';
  return disk.text === null ? 'No file yet' : 'Applied version';
}
