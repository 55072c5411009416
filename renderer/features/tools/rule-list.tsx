import { X } from 'lucide-react';
import { type ReactElement, useId, useState } from 'react';
import { withoutRule, withReadOnlyMark, withRule } from '../../../shared/scope/edit-rules.ts';
import { parseRule, type Rule, ruleMistake } from '../../../shared/scope/rule.ts';
import { type Verdict, VERDICTS } from '../../../shared/scope/tool-rules.ts';
import { Button, IconButton } from '../../ui/button.tsx';
import { CheckField } from '../../ui/field.tsx';
import { Segmented } from '../../ui/segmented.tsx';
import { type Scope, VERDICT_OPTIONS } from './scope.ts';

/** In the order of the alphabet, so that a rule stays where it is when its verdict changes. */
export function RuleList({ scope, matches }: { scope: Scope; matches: (rule: Rule) => boolean }): ReactElement {
  const { rules, change } = scope;
  const verdicts = new Map(VERDICTS.flatMap((verdict) => rules[verdict].map((text) => [text, verdict] as const)));
  const listed = [...new Set([...verdicts.keys(), ...rules.readOnly])].sort().map(parseRule).filter(matches);
  return (
    <ul className="space-y-1.5 empty:hidden">
      {listed.map(({ text }) => (
        <li key={text} aria-label={text} className="flex flex-wrap items-center justify-end gap-x-2.5 gap-y-1">
          <code className="min-w-32 flex-1 text-sm wrap-anywhere">{text}</code>
          <CheckField
            label="Read-only"
            value={rules.readOnly.includes(text)}
            onChange={(isReadOnly) => void change((current) => withReadOnlyMark(current, text, isReadOnly))}
          />
          <IconButton
            small
            icon={X}
            label={`Remove ${text}`}
            onClick={() => change((current) => withReadOnlyMark(withoutRule(current, text), text, false))}
          />
          <Segmented<Verdict | ''>
            label={text}
            value={verdicts.get(text) ?? ''}
            options={VERDICT_OPTIONS}
            onChange={(verdict) => void change((current) => withRule(current, text, verdict as Verdict))}
          />
        </li>
      ))}
    </ul>
  );
}

interface NewRuleProps {
  scope: Scope;
  label: string;
  placeholder: string;
  toRule?: (typed: string) => string;
}

export function NewRule({ scope, label, placeholder, toRule = String }: NewRuleProps): ReactElement {
  const [typed, setTyped] = useState('');
  const [verdict, setVerdict] = useState<Verdict>('allow');
  const [mistake, setMistake] = useState<string | null>(null);
  const mistakeId = useId();

  async function add(): Promise<void> {
    const rule = toRule(typed.trim());
    const found = ruleMistake(rule);
    setMistake(found);
    if (found === null && (await scope.change((rules) => withRule(rules, rule, verdict), `Added ${rule}`)))
      setTyped('');
  }

  return (
    <form
      aria-label={label}
      className="flex flex-wrap items-center justify-end gap-x-2.5 gap-y-1.5"
      onSubmit={(event) => {
        event.preventDefault();
        void add();
      }}
    >
      <input
        aria-label={label}
        aria-invalid={mistake !== null}
        aria-describedby={mistakeId}
        spellCheck={false}
        placeholder={placeholder}
        className="h-7.5 control min-w-44 flex-1 font-mono text-sm placeholder:font-sans"
        value={typed}
        onChange={(event) => {
          setTyped(event.target.value);
          setMistake(null);
        }}
      />
      {typed.trim() !== '' && (
        <>
          <Segmented label="For the new rule" value={verdict} options={VERDICT_OPTIONS} onChange={setVerdict} />
          <Button type="submit">Add rule</Button>
        </>
      )}
      <p id={mistakeId} role="alert" className="basis-full text-sm wrap-anywhere text-bad empty:hidden">
        {mistake}
      </p>
    </form>
  );
}
