import { type ReactElement, useEffect } from 'react';
import { useNavigation } from '../../state/navigation.ts';
import { lazily } from '../../ui/lazily.tsx';
import { commandGroups } from './commands.ts';
import { keysOf } from './keys.ts';

export const PALETTE_KEYS = 'K';

const Palette = lazily(async () => (await import('./palette.tsx')).Palette);

/** Listens for every command's keys, and shows the palette while it is open. */
export function Shortcuts(): ReactElement | null {
  const isPaletteOpen = useNavigation((navigation) => navigation.isPaletteOpen);
  useEffect(() => {
    window.addEventListener('keydown', runShortcut);
    return () => window.removeEventListener('keydown', runShortcut);
  }, []);
  return isPaletteOpen ? <Palette /> : null;
}

function runShortcut(event: KeyboardEvent): void {
  const keys = keysOf(event);
  const isInTerminal = event.target instanceof Element && event.target.closest('.xterm') !== null;
  // An editor, a terminal and a dialog have first claim on the keyboard.
  if (keys === null || event.defaultPrevented || isInTerminal || document.querySelector('[role=dialog]')) return;
  const command =
    keys === PALETTE_KEYS
      ? { isDisabled: false, run: () => useNavigation.setState({ isPaletteOpen: true }) }
      : commandGroups()
          .flatMap(({ commands }) => commands)
          .find((each) => each.keys === keys);
  if (!command) return;
  event.preventDefault();
  if (!command.isDisabled && !event.repeat) command.run();
}
