import type { Terminal } from '@xterm/xterm';
import { type ReactElement, useCallback } from 'react';
import type { RawLine } from '../../../shared/api/timeline.ts';
import type { AgentStatus } from '../../../shared/status.ts';
import { attempt } from '../../state/api.ts';
import { onPushes, watch } from '../../state/pushes.ts';
import { TerminalView } from '../../ui/terminal-view.tsx';

const RED = '\x1b[31m';
const DIM = '\x1b[90m';
const PLAIN = '\x1b[0m';

export function RawStream({ status: { id, pid } }: { status: AgentStatus }): ReactElement {
  const attach = useCallback((terminal: Terminal) => followRawStream(id, terminal), [id]);
  return (
    <>
      <div className="flex justify-between gap-4">
        <p className="text-muted">
          <span className="mr-2 font-semibold text-ink">Raw log</span>
          The latest lines that Claude Code printed, for tracking down a fault. Secrets are masked, and nothing is
          stored.
        </p>
        <p className="whitespace-nowrap text-muted">
          {pid === null ? 'No process is running' : `Process ${String(pid)}`}
        </p>
      </div>
      <TerminalView label="Raw log" attach={attach} />
    </>
  );
}

function followRawStream(agentId: number, terminal: Terminal): () => void {
  let isOpen = true;
  let early: RawLine[] | null = [];
  let lastIndex = -1;
  const write = (lines: RawLine[]): void => {
    for (const line of lines) {
      if (line.index <= lastIndex) continue;
      lastIndex = line.index;
      terminal.writeln(paint(line));
    }
  };

  const stopListening = onPushes((pushes) => {
    const lines = pushes.flatMap((push) => (push.type === 'raw' && push.agentId === agentId ? [push.line] : []));
    if (early) early.push(...lines);
    else write(lines);
  });
  const stopWatching = watch('raw', agentId);
  void attempt('raw.read', { agentId }).then((read) => {
    if (isOpen) write([...(read.ok ? read.value : []), ...(early ?? [])]);
    early = null;
  });
  return () => {
    isOpen = false;
    stopListening();
    stopWatching();
  };
}

/** Control characters are shown, not obeyed: what a tool printed must not move the cursor or plant a link. */
function paint({ stream, text }: RawLine): string {
  const inert = text.replaceAll(
    /\p{Cc}/gu,
    (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`,
  );
  if (stream === 'stderr') return `${RED}stderr: ${inert}${PLAIN}`;
  return inert.startsWith('{"type":"stream_event"') ? DIM + inert + PLAIN : inert;
}
