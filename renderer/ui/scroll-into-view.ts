/** A `ref` for an answer that appears at the end of a form, which may be below the fold. */
export function scrollIntoView(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}
