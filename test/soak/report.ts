import { availableParallelism } from 'node:os';
import { formatCount } from '../../shared/format.ts';

const FAULTS_SHOWN = 30;

const megabytes = (bytes: number) => `${formatCount(Math.round(bytes / 2 ** 20))} MB`;
const tally = (counts: Record<string, number>) =>
  Object.entries(counts)
    .map(([name, count]) => `${formatCount(count)} ${name}`)
    .join(', ');

/** Prints the figures, and returns whether every target was met. */
export function report({ minutes, seed, injected, outcomes, audits, modelTokens, orphans, memory, ...rest }) {
  const total = (key: string) => audits.reduce((sum, audit) => sum + audit[key], 0);
  const figure = (key: string) => formatCount(total(key));
  const peak = (sizes: number[]) => megabytes(Math.max(0, ...sizes));
  const unexplainedTokens = total('ledgerTokens') + total('lostToKills') - total('ofUnfinishedReplies') - modelTokens;
  const faults = [...rest.faults, ...audits.flatMap((audit) => audit.faults), ...orphans.map((o) => `orphan: ${o}`)];
  if (unexplainedTokens !== 0) faults.push(`the totals differ by ${unexplainedTokens} tokens`);
  if (modelTokens === 0) faults.push('no tick reached the model');

  const rows = {
    Run: `${audits.length} agents for ${minutes} min, seed ${seed}, ${availableParallelism()} cores, ${process.platform}`,
    Faults: tally(injected),
    'Ticks due': formatCount(total('accounted') + total('unaccounted')),
    'Accounted for': `${figure('accounted')} (${tally(outcomes)})`,
    'Requests with no tick': figure('requestsWithNoRow'),
    "Model's tokens": formatCount(modelTokens),
    "Ledger's tokens": figure('ledgerTokens'),
    '  cut off by a kill': figure('lostToKills'),
    '  of unfinished replies': figure('ofUnfinishedReplies'),
    '  unexplained': formatCount(unexplainedTokens),
    Orphans: formatCount(orphans.length),
    'Supervisor memory': `${megabytes(memory.supervisor[0] ?? 0)} at first, ${megabytes(memory.supervisor.at(-1) ?? 0)} at last, ${peak(memory.supervisor)} at most (RSS)`,
    'Largest child': peak(memory.child),
    'All processes': `${peak(memory.all)} at most (RSS, shared pages counted for each)`,
  };
  for (const [name, value] of Object.entries(rows)) console.log(`${name.padEnd(25)}${value}`);
  for (const fault of faults.slice(0, FAULTS_SHOWN)) console.log(`MISSED  ${fault}`);
  console.log(faults.length === 0 ? 'Every target was met.' : `${faults.length} findings miss a target.`);
  return faults.length === 0;
}
