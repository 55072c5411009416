import { ArrowLeft } from 'lucide-react';
import type { ReactElement } from 'react';
import { openAgent, openWorkbench, type WorkbenchView } from '../../state/navigation.ts';
import { Button } from '../../ui/button.tsx';
import { Segmented } from '../../ui/segmented.tsx';
import type { TabProps } from '../agent/tab-props.ts';
import { TrialsView } from '../trials/trials-view.tsx';
import { TickPreview } from './tick-preview.tsx';

const VIEWS = [
  { value: 'preview', label: 'Preview' },
  { value: 'trials', label: 'Trials' },
] as const;

/** Takes the timeline's place beside the prompt's editor. */
export function Workbench({ status, agent, view }: TabProps & { view: WorkbenchView }): ReactElement {
  return (
    <section aria-label={view === 'preview' ? 'Preview' : 'Trials'} className="flex min-h-0 flex-1 flex-col">
      <div className="flex shrink-0 items-center justify-between gap-2 px-6 pt-4 pb-2">
        <Segmented
          label="Beside the prompt"
          value={view}
          options={VIEWS}
          onChange={(next) => openWorkbench(status.id, next)}
        />
        <Button small variant="ghost" icon={ArrowLeft} onClick={() => openAgent(status.id)}>
          Back to the timeline
        </Button>
      </div>
      <div className="min-h-0 flex-1 space-y-3 overflow-y-auto px-6 pb-6">
        {view === 'preview' ? <TickPreview status={status} /> : <TrialsView status={status} agent={agent} />}
      </div>
    </section>
  );
}
