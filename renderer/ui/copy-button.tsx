import { Check, Copy } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { IconButton } from './button.tsx';

export function CopyButton({ label, text }: { label: string; text: () => string }): ReactElement {
  const [isCopied, setCopied] = useState(false);
  return (
    <IconButton
      small
      icon={isCopied ? Check : Copy}
      label={isCopied ? 'Copied' : label}
      onClick={async () => {
        await navigator.clipboard.writeText(text());
        setCopied(true);
      }}
      onBlur={() => {
        setCopied(false);
      }}
    />
  );
}
