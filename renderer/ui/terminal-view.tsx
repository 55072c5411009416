import { FitAddon } from '@xterm/addon-fit';
import { type ITheme, Terminal } from '@xterm/xterm';
import '@xterm/xterm/css/xterm.css';
import { type ReactElement, useEffect, useRef } from 'react';
import { SCROLLBACK_LINES } from '../../shared/api/terminal.ts';

/** Claude Code picks its own colours, and by default for a dark terminal. */
const DARK_THEME: ITheme = {
  background: '#14171c',
  foreground: '#e6e8ec',
  cursor: '#e6e8ec',
  selectionBackground: '#3a4254',
};
const READABLE_CONTRAST = 4.5;

interface TerminalViewProps {
  label: string;
  /** Feeds the terminal, and returns the function that stops. A new value makes a new terminal. */
  attach: (terminal: Terminal, fit: () => void) => () => void;
  /** For a program that draws on it: dark in either theme, with lines that touch. */
  isLive?: boolean;
}

/** It takes no typing until `attach` turns `disableStdin` off. xterm is large: load this lazily. */
export function TerminalView({ label, attach, isLive = false }: TerminalViewProps): ReactElement {
  const host = useRef<HTMLDivElement>(null);

  useEffect(() => {
    if (host.current === null) return;
    const terminal = new Terminal({
      fontFamily: token('font-mono'),
      fontSize: isLive ? 13 : 12,
      lineHeight: isLive ? 1 : 1.2,
      scrollback: SCROLLBACK_LINES,
      disableStdin: true,
      cursorInactiveStyle: 'none',
      minimumContrastRatio: READABLE_CONTRAST,
      theme: isLive ? DARK_THEME : currentTheme(),
    });
    // Where nothing can be typed, Tab and Copy belong to the page.
    terminal.attachCustomKeyEventHandler((event) => !terminal.options.disableStdin || event.key.startsWith('Page'));
    const fitter = new FitAddon();
    terminal.loadAddon(fitter);
    terminal.open(host.current);
    fitter.fit();

    const resizes = new ResizeObserver(() => {
      fitter.fit();
    });
    resizes.observe(host.current);
    const scheme = matchMedia('(prefers-color-scheme: dark)');
    scheme.onchange = () => {
      if (!isLive) terminal.options.theme = currentTheme();
    };
    const detach = attach(terminal, () => fitter.fit());
    return () => {
      detach();
      scheme.onchange = null;
      resizes.disconnect();
      terminal.dispose();
    };
  }, [attach, isLive]);

  return (
    <section
      aria-label={label}
      style={{ background: isLive ? DARK_THEME.background : undefined }}
      className="min-h-0 flex-1 overflow-hidden card py-2 pl-3 focus-within:border-accent"
    >
      <div
        ref={host}
        className="h-full [&_.slider]:scale-x-50 [&_.slider]:rounded-full [&_.xterm-viewport]:bg-transparent!"
      />
    </section>
  );
}

function token(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

function currentTheme(): ITheme {
  return {
    background: token('color-card'),
    foreground: token('color-ink'),
    cursor: token('color-ink'),
    selectionBackground: token('color-track'),
    scrollbarSliderBackground: token('color-track'),
    brightBlack: token('color-muted'),
    red: token('color-bad'),
    green: token('color-good'),
    yellow: token('color-warn'),
    blue: token('color-accent'),
    magenta: token('color-violet'),
    cyan: token('color-teal'),
  };
}

// xterm measures a letter once, so the font has to be there first.
await document.fonts.load(`12px ${token('font-mono')}`);
