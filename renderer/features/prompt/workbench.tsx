import { ArrowLeft } from 'lucide-react';
import type { ReactElement } from 'react';
import { openAgent } from '../../state/navigation.ts';
import { Button } from '../../ui/button.tsx';
import type { TabProps } from '../agent/tab-props.ts';
import { TickPreview } from './tick-preview.tsx';

/** Takes the timeline's place beside the prompt's editor. */
export function Workbench({ status }: TabProps): ReactElement {
  return (
    <section aria-label="Preview" className="flex min-h-0 flex-1 flex-col">
      <div className="flex shrink-0 items-center gap-2 px-6 pt-4 pb-2">
        <h2 className="flex-1 font-semibold">Preview</h2>
        <Button small variant="ghost" icon={ArrowLeft} onClick={() => openAgent(status.id)}>
          Back to the timeline
        </Button>
      </div>
      <div className="min-h-0 flex-1 space-y-3 overflow-y-auto px-6 pb-6">
        <TickPreview status={status} />
      </div>
    </section>
  );
}
