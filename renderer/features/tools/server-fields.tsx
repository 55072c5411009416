import { Plus, X } from 'lucide-react';
import type { ReactElement } from 'react';
import { secretMasker } from '../../../shared/mcp/secrets.ts';
import { Button, IconButton } from '../../ui/button.tsx';
import { Field, SelectField, TextField } from '../../ui/field.tsx';
import type { Pair, ServerErrors, ServerValues, Transport } from './server-form.ts';

const TRANSPORT_OPTIONS: { value: Transport; label: string }[] = [
  { value: 'stdio', label: 'A command (stdio)' },
  { value: 'http', label: 'HTTP' },
  { value: 'streamable-http', label: 'HTTP, written streamable-http' },
  { value: 'sse', label: 'Server-sent events (SSE)' },
  { value: 'ws', label: 'WebSocket' },
];

interface ServerFieldsProps {
  values: ServerValues;
  errors: ServerErrors;
  /** The saved secrets, while they are hidden. A field that holds one is locked until they are shown. */
  hidden: string[];
  onChange: (changes: Partial<ServerValues>) => void;
}

export function ServerFields({ values, errors, hidden, onChange }: ServerFieldsProps): ReactElement {
  const mask = secretMasker(hidden);

  function text(
    key: 'command' | 'args' | 'cwd' | 'url',
    label: string,
    placeholder: string,
    hint?: string,
  ): ReactElement {
    const shown = mask(values[key]);
    const rows = key === 'args' ? 3 : undefined;
    if (shown !== values[key]) {
      return (
        <Field label={label} hint="Show the secrets to change this.">
          {(control) => (
            <textarea readOnly rows={rows ?? 1} className="control font-mono text-sm/5" value={shown} {...control} />
          )}
        </Field>
      );
    }
    return (
      <TextField
        mono
        label={label}
        placeholder={placeholder}
        hint={hint}
        rows={rows}
        error={errors[key]}
        value={shown}
        onChange={(value) => {
          onChange({ [key]: value });
        }}
      />
    );
  }

  const pairs = (key: 'env' | 'headers', noun: string): ReactElement => (
    <Pairs
      noun={noun}
      pairs={values[key]}
      error={errors[key]}
      mask={mask}
      onChange={(changed) => {
        onChange({ [key]: changed });
      }}
    />
  );

  return (
    <div className="space-y-3">
      <div className="grid grid-cols-2 gap-3">
        <TextField
          label="Name"
          error={errors.name}
          value={values.name}
          onChange={(name) => {
            onChange({ name });
          }}
        />
        <SelectField
          label="Transport"
          options={TRANSPORT_OPTIONS.filter(({ value }) => value !== 'streamable-http' || value === values.type)}
          value={values.type}
          onChange={(type) => {
            onChange({ type });
          }}
        />
      </div>
      {values.type === 'stdio' ? (
        <>
          <div className="grid grid-cols-2 gap-3">
            {text('command', 'Command', 'npx')}
            {text('cwd', 'Working folder', 'The agent’s folder')}
          </div>
          {text('args', 'Arguments', '', 'One on each line, with no quotes.')}
          {pairs('env', 'Variable')}
        </>
      ) : (
        <>
          {text('url', 'URL', 'https://example.com/mcp')}
          {pairs('headers', 'Header')}
        </>
      )}
    </div>
  );
}

interface PairsProps {
  noun: string;
  pairs: Pair[];
  error: string | undefined;
  mask: (text: string) => string;
  onChange: (pairs: Pair[]) => void;
}

function Pairs({ noun, pairs, error, mask, onChange }: PairsProps): ReactElement {
  return (
    <fieldset className="min-w-0 space-y-1.5">
      <legend className="mb-1 font-medium">{noun}s</legend>
      {pairs.map(([name, value], index) => (
        <div key={index} className="flex items-center gap-2 font-mono text-sm/5">
          <input
            aria-label={`${noun} ${index + 1} name`}
            autoFocus={name === '' && value === ''}
            placeholder="Name"
            spellCheck={false}
            className="control basis-2/5"
            value={name}
            onChange={(event) => {
              onChange(pairs.with(index, [event.target.value, value]));
            }}
          />
          <input
            aria-label={`${noun} ${index + 1} value`}
            placeholder="Value"
            spellCheck={false}
            readOnly={mask(value) !== value}
            title={mask(value) === value ? undefined : 'Show the secrets to change this.'}
            className="control basis-3/5"
            value={mask(value)}
            onChange={(event) => {
              onChange(pairs.with(index, [name, event.target.value]));
            }}
          />
          <IconButton
            icon={X}
            label={`Remove ${name || noun.toLowerCase()}`}
            onClick={() => {
              onChange(pairs.toSpliced(index, 1));
            }}
          />
        </div>
      ))}
      <div className="flex items-center gap-3">
        <Button
          small
          icon={Plus}
          onClick={() => {
            onChange([...pairs, ['', '']]);
          }}
        >
          Add {noun.toLowerCase()}
        </Button>
        <p role={error === undefined ? undefined : 'alert'} className={`text-sm ${error ? 'text-bad' : 'text-muted'}`}>
          {error ?? 'Write ${NAME} for a variable that the agent has.'}
        </p>
      </div>
    </fieldset>
  );
}
