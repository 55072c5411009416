import { FolderSearch } from 'lucide-react';
import type { ReactElement } from 'react';
import { watchKind } from '../../../../shared/triggers/kinds/watch.ts';
import type { TriggerOf } from '../../../../shared/triggers/trigger.ts';
import { TextField } from '../../../ui/field.tsx';
import { TriggerDialog } from '../trigger-dialog.tsx';
import type { TriggerFormProps, TriggerView } from '../trigger-view.ts';

export const watchView: TriggerView<TriggerOf<'watch'>> = {
  icon: FolderSearch,
  title: 'File changes',
  subject: 'the watched files',
  inWords: ({ watch }) => ({
    title: (
      <>
        When <code>{watch.join(', ')}</code> changes
      </>
    ),
    detail: 'A burst of changes is one tick, which is told the paths.',
  }),
  Form: WatchForm,
};

function WatchForm(props: TriggerFormProps<TriggerOf<'watch'>>): ReactElement {
  return (
    <TriggerDialog
      {...props}
      description="A tick when matching files in the agent’s folder change."
      schema={watchKind.schema}
      blank={{ watch: '' }}
      read={({ watch }) => ({ watch: watch.split('\n').flatMap((line) => line.trim() || []) })}
    >
      {(form) => (
        <TextField
          mono
          rows={3}
          label="Patterns"
          placeholder="queue/**"
          hint="One on each line. .git, node_modules and .orchestrator are ignored."
          {...form.bind('watch')}
        />
      )}
    </TriggerDialog>
  );
}
