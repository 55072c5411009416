import type { ReactElement } from 'react';
import { DEFAULT_TOOL_RULES, type ToolRules } from '../../../shared/scope/tool-rules.ts';
import { SelectField } from '../../ui/field.tsx';

/** The choices beside the template's own scope. */
const SCOPES = {
  edit: {
    label: 'Read and edit its folder, and ask for the rest',
    hint: 'You approve each command and server call.',
    tools: { ...DEFAULT_TOOL_RULES, allow: [...DEFAULT_TOOL_RULES.allow, 'Edit', 'Write'] },
  },
  all: {
    label: 'Allow everything',
    hint: 'It runs any command inside its sandbox, and uses any other tool, without asking.',
    tools: { ...DEFAULT_TOOL_RULES, default: 'allow', allow: [] },
  },
} satisfies Record<string, { label: string; hint: string; tools: ToolRules }>;

export type Scope = keyof typeof SCOPES | 'template';

export function rulesOf(scope: Scope, ofTemplate: ToolRules): ToolRules {
  return scope === 'template' ? ofTemplate : { ...SCOPES[scope].tools, readOnly: ofTemplate.readOnly };
}

export function ScopeField(props: {
  templateScope: string;
  value: Scope;
  onChange: (scope: Scope) => void;
}): ReactElement {
  const { templateScope, value, onChange } = props;
  const choices = {
    template: { label: templateScope, hint: 'Each rule can be changed later, under Tools.' },
    ...SCOPES,
  };
  return (
    <SelectField
      label="What it may do"
      value={value}
      options={Object.entries(choices).map(([scope, { label }]) => ({ value: scope as Scope, label }))}
      hint={choices[value].hint}
      onChange={onChange}
    />
  );
}
