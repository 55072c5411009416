const IS_MAC = navigator.userAgent.includes('Macintosh');

/** A shortcut is Ctrl, or ⌘ on a Mac, with these keys: `K`, `Shift+W`, `PageDown`. */
export function keysOf(event: KeyboardEvent): string | null {
  const { key, code, ctrlKey, metaKey, altKey, shiftKey } = event;
  if (altKey || ctrlKey === metaKey || metaKey !== IS_MAC) return null;
  // Digits need Shift on some layouts, and other scripts have no Latin letters: there the key's place decides.
  const goesByPlace = code.startsWith('Digit') || /^\P{ASCII}$/u.test(key);
  const name = goesByPlace ? nameOfPlace(code) : key.length === 1 ? key.toUpperCase() : key;
  return shiftKey ? `Shift+${name}` : name;
}

function nameOfPlace(code: string): string {
  return code === 'Comma' ? ',' : code.replace(/^(Digit|Key)/, '');
}

export function formatKeys(keys: string): string {
  return IS_MAC ? `⌘${keys.replace('Shift+', '⇧')}` : `Ctrl+${keys}`;
}
