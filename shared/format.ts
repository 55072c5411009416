export const MEGABYTE = 1024 * 1024;

const wholeNumber = new Intl.NumberFormat('en');
const usd = new Intl.NumberFormat('en', { style: 'currency', currency: 'USD' });
const smallUsd = new Intl.NumberFormat('en', { style: 'currency', currency: 'USD', maximumFractionDigits: 4 });

/** Small amounts keep enough digits not to read as nothing. */
export function formatUsd(amount: number): string {
  return (amount < 0.1 ? smallUsd : usd).format(amount);
}

export function formatCount(count: number): string {
  return wholeNumber.format(count);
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
