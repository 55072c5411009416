/** What woke a tick, for one line. Under its source there is often JSON, which is given as `id 7 · from Ann`. */
export function describeWake(message: string): string {
  const [source = '', ...payload] = message.split('\n');
  try {
    return `${source} ${inWords(JSON.parse(payload.join('\n')))}`;
  } catch {
    return message;
  }
}

function inWords(value: unknown): string {
  if (Array.isArray(value)) return value.map(inWords).join('; ');
  if (typeof value !== 'object' || value === null) return String(value);
  return Object.entries(value)
    .map(([key, each]) => `${key} ${inWords(each)}`)
    .join(' · ');
}
