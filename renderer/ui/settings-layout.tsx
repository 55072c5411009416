import { type ReactElement, type ReactNode, useEffect, useRef } from 'react';
import type { Problem } from '../../shared/problem.ts';
import { useUnsavedReminder } from '../state/unsaved.ts';
import { Button } from './button.tsx';
import { ProblemNotice } from './notice.tsx';

/** Some fields of a settings page, with their title beside them where there is room. */
export function SettingsGroup(props: { title: string; hint?: string; children: ReactNode }): ReactElement {
  return (
    <section
      aria-label={props.title}
      className="grid max-w-230 gap-x-10 gap-y-3 border-b py-5 last:border-0 lg:grid-cols-[13rem_minmax(0,1fr)]"
    >
      <div>
        <h2 className="font-semibold">{props.title}</h2>
        <p className="text-sm text-muted">{props.hint}</p>
      </div>
      <div className="space-y-3">{props.children}</div>
    </section>
  );
}

interface SaveBarProps {
  problem: Problem | null;
  onSave: () => unknown;
  onDiscard: () => void;
}

/** Shown below a settings page while it has unsaved changes. Enter in a field of that page presses Save. */
export function SaveBar({ problem, onSave, onDiscard }: SaveBarProps): ReactElement {
  const bar = useRef<HTMLDivElement>(null);
  const save = useRef<HTMLButtonElement>(null);
  useUnsavedReminder(true, 'Your changes to the settings are not saved yet. They are there when you come back.');
  useEffect(() => {
    const page = bar.current?.parentElement;
    function onKeyDown({ key, target, isComposing }: KeyboardEvent): void {
      if (key === 'Enter' && !isComposing && target instanceof HTMLInputElement) save.current?.click();
    }
    page?.addEventListener('keydown', onKeyDown);
    return () => page?.removeEventListener('keydown', onKeyDown);
  }, []);
  return (
    <div ref={bar} className="space-y-3 border-t bg-side px-6 py-3">
      {problem && <ProblemNotice problem={problem} />}
      <div className="flex items-center gap-2">
        <Button ref={save} variant="primary" onClick={onSave}>
          Save changes
        </Button>
        <Button onClick={onDiscard}>Discard</Button>
        <span className="ml-2 text-muted">Not saved yet</span>
      </div>
    </div>
  );
}
