import type { LucideIcon } from 'lucide-react';
import { type ComponentProps, type MouseEvent, type ReactElement, useState } from 'react';

const VARIANTS = {
  plain: 'border bg-card enabled:hover:bg-hover',
  primary: 'bg-accent font-semibold text-on-accent enabled:hover:brightness-110',
  danger: 'bg-bad font-semibold text-on-accent enabled:hover:brightness-110',
  /** An action that is one click away, and not the one to lead with. */
  quiet: 'border border-transparent text-muted enabled:hover:bg-hover enabled:hover:text-ink',
  ghost: 'text-muted enabled:hover:bg-hover enabled:hover:text-ink',
};

export interface ButtonProps extends Omit<ComponentProps<'button'>, 'onClick'> {
  variant?: keyof typeof VARIANTS;
  small?: boolean;
  icon?: LucideIcon;
  /** While a promise that it returns is pending, the button shows that and takes no second click. */
  onClick?: (event: MouseEvent<HTMLButtonElement>) => unknown;
}

export function Button(props: ButtonProps): ReactElement {
  const { variant = 'plain', small = false, icon: Icon, onClick, className = '', children, ...rest } = props;
  const [isBusy, setBusy] = useState(false);

  function click(event: MouseEvent<HTMLButtonElement>): void {
    // By its second click, a double click may be over another button: Resume after Pause, or the next request's Allow.
    const isRepeat = event.detail > 1 && variant !== 'ghost';
    if (isBusy || isRepeat) {
      event.preventDefault();
      return;
    }
    const work = onClick?.(event);
    if (!(work instanceof Promise)) return;
    setBusy(true);
    void work.finally(() => {
      setBusy(false);
    });
  }

  const height = small ? 'h-6 min-w-6 text-sm' : 'h-7.5 min-w-7.5';
  const padding = children === undefined ? '' : small ? 'px-2' : 'px-3';
  return (
    <button
      type="button"
      aria-busy={isBusy}
      className={`inline-flex shrink-0 items-center justify-center gap-1.5 rounded-md whitespace-nowrap transition-colors select-none disabled:opacity-45 aria-busy:animate-pulse aria-busy:cursor-progress ${height} ${padding} ${VARIANTS[variant]} ${className}`}
      onClick={click}
      {...rest}
    >
      {Icon && <Icon size={14} />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...rest }: ButtonProps & { icon: LucideIcon; label: string }): ReactElement {
  return <Button variant="ghost" aria-label={label} title={label} {...rest} />;
}
