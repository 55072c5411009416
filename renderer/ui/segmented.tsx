import { RadioGroup } from 'radix-ui';
import type { ReactElement } from 'react';
import { type Tone, TONE_TINT } from './tone.ts';

interface SegmentedProps<Value extends string> {
  label: string;
  value: Value;
  options: readonly { value: Value; label: string; tone?: Tone }[];
  onChange: (value: Value) => void;
}

export function Segmented<Value extends string>(props: SegmentedProps<Value>): ReactElement {
  const { label, value, options, onChange } = props;
  return (
    <RadioGroup.Root
      aria-label={label}
      orientation="horizontal"
      className="inline-flex shrink-0 overflow-hidden rounded-md border"
      value={value}
      onValueChange={(chosen) => {
        onChange(chosen as Value);
      }}
    >
      {options.map((option) => {
        const chosenLook = option.tone ? TONE_TINT[option.tone] : 'bg-hover text-ink';
        return (
          <RadioGroup.Item
            key={option.value}
            value={option.value}
            className={`h-6 px-2.5 text-sm -outline-offset-2 ${option.value === value ? `font-semibold ${chosenLook}` : 'text-muted hover:text-ink'}`}
          >
            {option.label}
          </RadioGroup.Item>
        );
      })}
    </RadioGroup.Root>
  );
}
