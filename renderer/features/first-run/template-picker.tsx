import { RadioGroup } from 'radix-ui';
import type { ReactElement } from 'react';
import { type TemplateId, TEMPLATES } from '../../../shared/agent/templates.ts';
import { TEMPLATE_ICONS, TEMPLATE_IDS } from './template-icons.ts';

export function TemplatePicker(props: { value: TemplateId; onChange: (id: TemplateId) => void }): ReactElement {
  const { blurb, gate } = TEMPLATES[props.value];
  return (
    <div className="space-y-1.5">
      <RadioGroup.Root
        aria-label="Template"
        orientation="horizontal"
        className="flex flex-wrap gap-1.5"
        value={props.value}
        onValueChange={(id) => props.onChange(id as TemplateId)}
      >
        {TEMPLATE_IDS.map((id) => {
          const Icon = TEMPLATE_ICONS[id];
          return (
            <RadioGroup.Item
              key={id}
              value={id}
              className="flex h-8 flex-auto items-center justify-center gap-1.5 rounded-md border bg-card px-2.5 text-muted hover:text-ink aria-checked:border-accent aria-checked:bg-accent/12 aria-checked:text-accent"
            >
              <Icon size={14} />
              {TEMPLATES[id].label}
            </RadioGroup.Item>
          );
        })}
      </RadioGroup.Root>
      <p className="text-sm text-muted">
        {blurb} {gate}
      </p>
    </div>
  );
}
