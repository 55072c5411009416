import { Undo2 } from 'lucide-react';
import { type ReactElement, useMemo, useRef, useState } from 'react';
import { describeProblem } from '../../../shared/problem.ts';
import { isOff } from '../../../shared/status.ts';
import { act } from '../../state/actions.ts';
import { setPrompt } from '../../state/definitions.ts';
import { settleDraft, useDraft } from '../../state/drafts.ts';
import { useIntent } from '../../state/intents.ts';
import { openWorkbench } from '../../state/navigation.ts';
import { toast } from '../../state/toasts.ts';
import { Badge } from '../../ui/badge.tsx';
import { Button, IconButton } from '../../ui/button.tsx';
import { CodeEditor } from '../../ui/code-editor.tsx';
import { ResizeHandle, usePanelSize } from '../../ui/resize-handle.tsx';
import type { TabProps } from '../agent/tab-props.ts';
import { ContextMeter } from '../status/context-meter.tsx';
import { MemoryMeter } from '../status/memory-meter.tsx';
import { SpendMeter } from '../status/spend-meter.tsx';
import { PromptAdvice } from './prompt-advice.tsx';
import { PromptFileButton, PromptFileStatus } from './prompt-file.tsx';
import { promptMarks, toolCompletion } from './prompt-marks.ts';
import { PromptVersions } from './prompt-versions.tsx';
import { useToolbox } from './use-toolbox.ts';

const EDITOR_PANEL = 'Prompt editor';
const EMPTY_PROMPT = 'The prompt is empty. Say what the agent should do on each tick.';

export function PromptPanel({ status, agent }: TabProps): ReactElement {
  return (
    <>
      <PromptEditor status={status} agent={agent} />
      <PromptVersions agent={agent} />
      <div className="mt-auto space-y-3 pt-2">
        <SpendMeter label="Spent today (est.)" spending={status} />
        <ContextMeter status={status} />
        <MemoryMeter agentId={status.id} />
      </div>
    </>
  );
}

/** Apart from the rest, since it renders at each key. */
function PromptEditor({ status, agent }: TabProps): ReactElement {
  const { prompt: saved, promptFile } = agent.definition;
  const [draft, setDraft] = useDraft(status.id, 'prompt');
  const [refusal, setRefusal] = useState<string | null>(null);
  const toolbox = useToolbox(status);
  const extensions = useMemo(() => [promptMarks(saved, toolbox), toolCompletion(toolbox)], [saved, toolbox]);
  const editorHeight = usePanelSize(EDITOR_PANEL);
  const editor = useRef<HTMLDivElement>(null);
  useIntent('edit-prompt', () => editor.current?.querySelector<HTMLElement>('[role=textbox]')?.focus());
  const text = draft ?? saved;
  const isEdited = text !== saved;
  const error = text.trim() === '' ? EMPTY_PROMPT : refusal;
  const canSave = isEdited && error !== EMPTY_PROMPT;

  function edit(next: string): void {
    setRefusal(null);
    setDraft(next === saved ? null : next);
  }

  async function save(thenWake: boolean): Promise<void> {
    if (!canSave) return;
    const result = await setPrompt(status.id, text);
    setRefusal(result.ok ? null : describeProblem(result.problem));
    if (!result.ok) return;
    settleDraft(status.id, 'prompt', text);
    toast(`Saved as v${String(result.value.promptVersion)}. The next tick uses it.`);
    if (thenWake) await act(status, 'wake');
  }

  return (
    <>
      <div className="flex h-6 shrink-0 items-center gap-2">
        <h2 className="flex-1 font-semibold">Tick prompt</h2>
        {isEdited && (
          <>
            <IconButton
              small
              icon={Undo2}
              label="Discard the draft"
              onClick={() => {
                edit(saved);
              }}
            />
            <Badge tone="accent">Draft</Badge>
          </>
        )}
        <PromptFileButton agent={agent} />
        <span className="text-muted">v{agent.promptVersion}</span>
      </div>
      <div ref={editor} className="relative h-[30%] max-h-[75%] min-h-28 shrink-0" style={{ height: editorHeight }}>
        <CodeEditor
          label="Tick prompt"
          className="h-full"
          value={text}
          extensions={extensions}
          onChange={edit}
          onSave={() => save(false)}
        />
        <ResizeHandle panel={EDITOR_PANEL} edge="bottom" />
      </div>
      {promptFile !== null && <PromptFileStatus agent={agent} file={promptFile} />}
      <PromptAdvice agentId={status.id} text={text} toolbox={toolbox} />
      {error !== null && (
        <p role="alert" className="wrap-anywhere text-bad">
          {error}
        </p>
      )}
      <div className="flex flex-wrap gap-2">
        <div className="flex grow gap-2">
          <Button title="See all that the next tick would send" onClick={() => openWorkbench(status.id, 'preview')}>
            Preview
          </Button>
          <Button title="Try the draft on past ticks, in a copy" onClick={() => openWorkbench(status.id, 'trials')}>
            Try…
          </Button>
        </div>
        <div className="flex gap-2">
          <Button disabled={!canSave || isOff(status.state)} onClick={() => save(true)}>
            Save and wake
          </Button>
          <Button variant={canSave ? 'primary' : 'plain'} disabled={!canSave} onClick={() => save(false)}>
            Save
          </Button>
        </div>
      </div>
    </>
  );
}
