import type { LucideIcon } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import type { ReactElement } from 'react';

export interface MenuItem {
  label: string;
  icon?: LucideIcon;
  danger?: boolean;
  disabled?: boolean;
  onSelect: () => unknown;
}

/** `children` is the button that opens it. */
export function Menu({ items, children }: { items: MenuItem[]; children: ReactElement }): ReactElement {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{children}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content align="end" sideOffset={4} className="z-30 min-w-48 card p-1 shadow-float outline-none">
          {items.map(({ label, icon: Icon, danger, disabled, onSelect }, at) => (
            <DropdownMenu.Item
              key={at}
              disabled={disabled}
              onSelect={onSelect}
              className={`flex cursor-default items-center gap-2 rounded-md px-2 py-1.5 outline-none data-disabled:opacity-45 data-highlighted:bg-hover ${danger ? 'text-bad' : ''}`}
            >
              {Icon && <Icon size={14} />}
              {label}
            </DropdownMenu.Item>
          ))}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}
