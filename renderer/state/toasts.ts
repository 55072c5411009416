import { create } from 'zustand';
import type { Problem } from '../../shared/problem.ts';

/** Long enough to read one line. A problem stays until it is dismissed. */
const SHOWN_MS = 3500;
const MAX_TOASTS = 3;

export interface Toast {
  id: number;
  text: string;
  /** Only a problem has one. */
  remedy?: string;
}

export const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }));

let lastId = 0;

/** Confirms what the person just did, in place of the confirmation before it. */
export function toast(text: string): void {
  const id = add({ text });
  setTimeout(() => {
    dismissToast(id);
  }, SHOWN_MS);
}

export function toastProblem({ cause, remedy }: Problem): void {
  add({ text: cause, remedy });
}

export function dismissToast(id: number): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((shown) => shown.id !== id) }));
}

function add(content: Omit<Toast, 'id'>): number {
  const id = ++lastId;
  useToasts.setState(({ toasts }) => {
    const problems = toasts.filter(({ text, remedy }) => remedy !== undefined && text !== content.text);
    return { toasts: [...problems, { id, ...content }].slice(-MAX_TOASTS) };
  });
  return id;
}
