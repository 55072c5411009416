import { type ComponentProps, type ReactElement, type ReactNode, useId } from 'react';

interface Labelling {
  label: string;
  hint?: ReactNode;
  /** Shown in place of the hint. */
  error?: string;
}

interface ControlProps {
  id: string;
  'aria-describedby': string;
  'aria-invalid': boolean;
}

interface Editing<Value> extends Labelling {
  value: Value;
  onChange: (value: Value) => void;
}

/** A label and a hint around any control, which spreads the props that it is given. */
export function Field(props: Labelling & { children: (control: ControlProps) => ReactNode }): ReactElement {
  const { label, hint, error, children } = props;
  const id = useId();
  const isWrong = error !== undefined;
  return (
    <div className="flex min-w-0 flex-col gap-1">
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      {children({ id, 'aria-describedby': `${id}-hint`, 'aria-invalid': isWrong })}
      <p
        id={`${id}-hint`}
        role={isWrong ? 'alert' : undefined}
        className={`text-sm wrap-anywhere empty:hidden ${isWrong ? 'text-bad' : 'text-muted'}`}
      >
        {error ?? hint}
      </p>
    </div>
  );
}

interface TextFieldProps extends Editing<string>, Pick<ComponentProps<'input'>, 'placeholder' | 'inputMode'> {
  mono?: boolean;
  /** Makes it a text area. */
  rows?: number;
  /** A button to the right of it. */
  action?: ReactNode;
}

export function TextField({
  label,
  hint,
  error,
  onChange,
  mono = false,
  action,
  ...rest
}: TextFieldProps): ReactElement {
  const Control = rest.rows === undefined ? 'input' : 'textarea';
  return (
    <Field label={label} hint={hint} error={error}>
      {(control) => (
        <div className="flex items-center gap-2">
          <Control
            className={`control ${mono ? 'font-mono text-sm/5' : ''}`}
            spellCheck={false}
            onChange={(event) => {
              onChange(event.target.value);
            }}
            {...control}
            {...rest}
          />
          {action}
        </div>
      )}
    </Field>
  );
}

export function SelectField<Value extends string>(
  props: Editing<Value> & { options: readonly { value: Value; label: string }[] },
): ReactElement {
  const { value, options, onChange, ...labelling } = props;
  return (
    <Field {...labelling}>
      {(control) => (
        <select
          className="h-8 control"
          value={value}
          onChange={(event) => {
            onChange(event.target.value as Value);
          }}
          {...control}
        >
          {options.map((option) => (
            <option key={option.value} value={option.value}>
              {option.label}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

export function CheckField({ label, hint, value, onChange }: Omit<Editing<boolean>, 'error'>): ReactElement {
  return (
    <label className="flex items-start gap-2">
      <input
        type="checkbox"
        className="mt-0.75 size-3.5 shrink-0 accent-accent"
        checked={value}
        onChange={(event) => {
          onChange(event.target.checked);
        }}
      />
      <span>
        {label}
        {hint !== undefined && <span className="block text-sm text-muted">{hint}</span>}
      </span>
    </label>
  );
}
