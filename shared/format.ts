export const MEGABYTE = 1024 * 1024;

const USD = { style: 'currency', currency: 'USD' } as const;

// Made on first use. A process's first formatter loads the locale's data, which takes longer than any module at launch.
let wholeNumber: Intl.NumberFormat | undefined;
let usd: Intl.NumberFormat | undefined;
let smallUsd: Intl.NumberFormat | undefined;

/** Small amounts keep enough digits not to read as nothing. */
export function formatUsd(amount: number): string {
  if (amount < 0.1)
    return (smallUsd ??= new Intl.NumberFormat('en', { ...USD, maximumFractionDigits: 4 })).format(amount);
  return (usd ??= new Intl.NumberFormat('en', USD)).format(amount);
}

export function formatCount(count: number): string {
  if (Number.isInteger(count) && Math.abs(count) < 1000) return String(count);
  return (wholeNumber ??= new Intl.NumberFormat('en')).format(count);
}

/** `1 tick`, `1,440 ticks`. */
export function counted(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** Local `09:41`. */
export function formatClock(ms: number): string {
  return new Date(ms).toTimeString().slice(0, 5);
}

/** The text on one line, cut to a length. */
export function oneLine(text: string, maxLength: number): string {
  const line = text
    .slice(0, maxLength * 8)
    .replaceAll(/\s+/g, ' ')
    .trim();
  return line.length > maxLength ? `${line.slice(0, maxLength - 1).toWellFormed()}…` : line;
}
