import { parseArgs } from 'node:util';
import type { Finding } from './finding.ts';
import { ROWS } from './rows.ts';
import { describeMachine, markdownTable } from './table.ts';

const { values, positionals } = parseArgs({
  options: { quick: { type: 'boolean' }, huge: { type: 'boolean' } },
  allowPositionals: true,
});
const unknown = positionals.find((name) => !Object.hasOwn(ROWS, name));
if (unknown !== undefined) {
  console.error(`There is no row "${unknown}". Use any of: ${Object.keys(ROWS).join(', ')}.`);
  process.exit(2);
}

const quick = values.quick === true;
const machine = describeMachine();
const findings: Finding[] = [];
for (const name of positionals.length > 0 ? positionals : Object.keys(ROWS)) {
  const startedAtMs = performance.now();
  console.error(`> Measuring: ${name}`);
  try {
    findings.push(...(await ROWS[name]({ quick, huge: values.huge })));
  } catch (error) {
    // The other rows' figures are still worth having.
    console.error(error);
    process.exitCode = 1;
  }
  console.error(`> ${name}: ${Math.round((performance.now() - startedAtMs) / 1000)} s`);
}

console.log(`\n${machine}\n\n${markdownTable(findings)}`);
if (quick) console.log('\nA quick run takes too few samples to quote.');
