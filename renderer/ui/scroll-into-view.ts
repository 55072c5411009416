/** A `ref` for what has just appeared or been chosen, and may be below the fold. */
export function scrollIntoView(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}
