import type { Terminal } from '@xterm/xterm';
import type { Push } from '../../../shared/api/push.ts';
import type { TerminalScreen } from '../../../shared/api/terminal.ts';
import { attempt, call, desktop } from '../../state/api.ts';
import { onPushes, watch } from '../../state/pushes.ts';

type Output = Extract<Push, { type: 'terminal' }>;

/** What Claude Code takes for a new line within a message. */
const NEW_LINE = '\x1b\r';

/** Shows the agent's open terminal from where it stands, and passes on typing. Returns the function that stops. */
export function connectTerminal(agentId: number, terminal: Terminal, fit: () => void): () => void {
  let isConnected = true;
  let early: Output[] | null = [];

  const stopListening = onPushes((pushes) => {
    for (const push of pushes) {
      if (push.type !== 'terminal' || push.agentId !== agentId) continue;
      if (early) early.push(push);
      else terminal.write(push.text);
    }
  });

  function restore({ text, columns, rows, offset }: TerminalScreen): void {
    terminal.resize(columns, rows);
    terminal.write(text, goLive);
    for (const output of early ?? []) if (output.offset >= offset) terminal.write(output.text);
    early = null;
  }

  function goLive(): void {
    if (!isConnected) return;
    terminal.onData((text) => void attempt('terminal.write', { agentId, text }));
    fit();
    const tellSize = (): void => void call('terminal.resize', { agentId, columns: terminal.cols, rows: terminal.rows });
    terminal.onResize(tellSize);
    tellSize();
    terminal.options.disableStdin = false;
    terminal.options.linkHandler = { activate: (_click, url) => void desktop('link.open', { url }) };
    terminal.attachCustomKeyEventHandler((event) => isForTerminal(event, terminal));
    terminal.focus();
  }

  const stopWatching = watch('raw', agentId);
  void attempt('terminal.read', { agentId }).then((read) => {
    if (isConnected && read.ok && read.value !== null) restore(read.value);
  });
  return () => {
    isConnected = false;
    stopListening();
    stopWatching();
  };
}

/** Tab and Escape belong to Claude Code, so leaving takes a key of its own. Copy and paste are a terminal's usual. */
function isForTerminal(event: KeyboardEvent, terminal: Terminal): boolean {
  const chord = `${event.ctrlKey ? 'Ctrl+' : ''}${event.shiftKey ? 'Shift+' : ''}${event.code}`;
  const handle = {
    F6: () => document.querySelector<HTMLElement>('[role=tab][aria-selected=true]')?.focus(),
    'Ctrl+Shift+KeyC': () => void navigator.clipboard.writeText(terminal.getSelection()),
    'Shift+Enter': () => terminal.input(NEW_LINE),
  }[chord];
  if (handle === undefined) return chord !== 'Ctrl+Shift+KeyV';
  event.preventDefault();
  if (event.type === 'keydown') handle();
  return false;
}
