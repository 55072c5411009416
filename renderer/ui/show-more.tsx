import { ChevronsDown } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { counted } from '../../shared/format.ts';
import { Button } from './button.tsx';

/** Ordinary output opens in one click, and a huge one never lands in the page at once. */
const GROWTH = 20;

export function useShownCount(first: number): [number, () => void] {
  const [shown, setShown] = useState(first);
  return [
    shown,
    () => {
      setShown(shown * GROWTH);
    },
  ];
}

interface ShowMoreProps {
  left: number;
  noun: string;
  className?: string;
  onClick: () => void;
}

export function ShowMore({ left, noun, ...rest }: ShowMoreProps): ReactElement | null {
  if (left <= 0) return null;
  return (
    <Button small variant="ghost" icon={ChevronsDown} {...rest}>
      Show more ({counted(left, noun)} left)
    </Button>
  );
}
