import { type RefObject, useEffect, useEffectEvent } from 'react';

const LAYER = '[role=dialog], [role=menu]';

/** Keys without Ctrl, by lower-case letter. They rest while the person types, or a dialog or menu is over `owner`. */
export function useSingleKeys(
  owner: RefObject<HTMLElement | null>,
  actions: Record<string, ((event: KeyboardEvent) => unknown) | undefined>,
): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const { key, code, target, ctrlKey, metaKey, altKey, defaultPrevented } = event;
    if (ctrlKey || metaKey || altKey || defaultPrevented || !(target instanceof Element)) return;
    if (target.matches('input:not([type=radio], [type=checkbox]), textarea, select')) return;
    const topLayer = [...document.querySelectorAll(LAYER)].at(-1) ?? null;
    if (topLayer !== owner.current?.closest(LAYER)) return;
    // Other scripts have no Latin letters, and there the key's place decides.
    const action = actions[(/^\P{ASCII}$/u.test(key) ? code.replace('Key', '') : key).toLowerCase()];
    if (!action) return;
    event.preventDefault();
    action(event);
  });
  useEffect(() => {
    window.addEventListener('keydown', onKey);
    return () => window.removeEventListener('keydown', onKey);
  }, []);
}
