/** Abbreviations that people use for several zones, with those zones. `Intl` takes some, and picks one in silence. */
const AMBIGUOUS = new Map([
  ['ACT', ['Australia/Sydney', 'Australia/Darwin', 'America/Rio_Branco']],
  ['ART', ['America/Argentina/Buenos_Aires', 'Africa/Cairo']],
  ['AST', ['America/Halifax', 'America/Puerto_Rico', 'Asia/Riyadh', 'America/Anchorage']],
  ['BST', ['Europe/London', 'Asia/Dhaka']],
  ['CDT', ['America/Chicago', 'America/Havana']],
  ['CST', ['America/Chicago', 'America/Mexico_City', 'Asia/Shanghai', 'America/Havana']],
  ['ECT', ['America/Guayaquil', 'Europe/Paris']],
  // This and MST are taken as places that keep no summer time, and so are an hour off for most who write them.
  ['EST', ['America/New_York', 'America/Panama', 'Australia/Sydney']],
  ['IST', ['Asia/Kolkata', 'Europe/Dublin', 'Asia/Jerusalem']],
  ['MST', ['America/Denver', 'America/Phoenix', 'Asia/Kuala_Lumpur']],
  ['NST', ['America/St_Johns', 'Pacific/Auckland']],
  ['PST', ['America/Los_Angeles', 'Asia/Manila']],
  ['SST', ['Asia/Singapore', 'Pacific/Pago_Pago', 'Pacific/Guadalcanal']],
]);

/** What to write in place of an abbreviation that stands for several zones. Null for any other name. */
export function ambiguityOf(timeZone: string): string | null {
  const zones = AMBIGUOUS.get(timeZone.toUpperCase());
  if (zones === undefined) return null;
  const choice = new Intl.ListFormat('en', { type: 'disjunction' }).format(zones.map((zone) => `"${zone}"`));
  return `"${timeZone}" stands for several time zones; write ${choice}`;
}
