import type { PointerEvent, ReactElement } from 'react';
import { setPanelSize, usePreferences } from '../state/preferences.ts';

const KEY_STEP_PX = 16;
const EDGES = {
  left: { sign: -1, place: 'inset-y-0 -left-0.75 w-1.5 cursor-col-resize' },
  right: { sign: 1, place: 'inset-y-0 -right-0.75 w-1.5 cursor-col-resize' },
  bottom: { sign: 1, place: 'inset-x-0 -bottom-1.5 h-1.5 cursor-row-resize rounded-full' },
};
const KEY_DIRECTIONS: Record<string, number> = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

/** Undefined until the person has resized the panel. */
export function usePanelSize(panel: string): number | undefined {
  return usePreferences(({ panelSizes }) => panelSizes[panel]);
}

/** Resizes its parent, which is positioned and keeps its own least and greatest size. A double click resets it. */
export function ResizeHandle({ panel, edge }: { panel: string; edge: keyof typeof EDGES }): ReactElement {
  const sizePx = usePanelSize(panel);
  const { sign, place } = EDGES[edge];
  const boxOf = (handle: HTMLElement): DOMRect => (handle.parentElement ?? handle).getBoundingClientRect();
  const drawnPx = (handle: HTMLElement): number => boxOf(handle)[edge === 'bottom' ? 'height' : 'width'];

  function drag({ currentTarget: handle, pointerId, clientX, clientY }: PointerEvent<HTMLElement>): void {
    if (!handle.hasPointerCapture(pointerId)) return;
    const pastEdgePx = (edge === 'bottom' ? clientY : clientX) - boxOf(handle)[edge];
    setPanelSize(panel, drawnPx(handle) + sign * pastEdgePx);
  }

  return (
    <div
      role="separator"
      tabIndex={0}
      aria-label={`Size of the panel: ${panel}`}
      aria-orientation={edge === 'bottom' ? 'horizontal' : 'vertical'}
      aria-valuenow={sizePx ?? 0}
      aria-valuemax={Math.max(screen.width, screen.height)}
      aria-valuetext={sizePx === undefined ? 'Usual size' : `${sizePx} pixels`}
      className={`absolute z-10 touch-none transition-colors outline-none select-none hover:bg-accent/40 focus-visible:bg-accent ${place}`}
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={drag}
      onDoubleClick={() => setPanelSize(panel, undefined)}
      onKeyDown={(event) => {
        const direction = KEY_DIRECTIONS[event.key];
        if (direction === undefined) return;
        event.preventDefault();
        setPanelSize(panel, drawnPx(event.currentTarget) + sign * direction * KEY_STEP_PX);
      }}
    />
  );
}
