import { cpus, loadavg, machine, totalmem, type } from 'node:os';
import { type Finding, median, percentile, ratio } from './finding.ts';

const HEADINGS = ['Work', 'Median', '95th', 'Baseline', 'Median', '95th', 'Ratio', 'Samples', 'Target', 'Result'];
const FIGURE = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

export function markdownTable(findings: Finding[]) {
  const lines = [HEADINGS, HEADINGS.map(() => '---'), ...findings.map(cellsOf)];
  const notes = findings.filter(({ note }) => note).map(({ work, note }) => `- ${work}: ${note}`);
  return [...lines.map((cells) => `| ${cells.join(' | ')} |`), '', ...notes].join('\n').trimEnd();
}

export function describeMachine() {
  const hardware = `${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB`;
  const software = `${type()} ${machine()}, Electron ${process.versions.electron}`;
  return `${hardware}, ${software}. Load average at the start: ${loadavg()[0].toFixed(1)}.`;
}

function cellsOf({ work, unit, samples, baseline, target }: Finding) {
  const figures = (values: number[]) =>
    [median(values), percentile(values, 95)].map((value) => `${FIGURE.format(value)} ${unit}`.trim());
  const against = baseline
    ? [baseline.name, ...figures(baseline.samples), describeRatio(ratio(samples, baseline.samples))]
    : ['', '', '', ''];
  const result = target.isMet(samples, baseline?.samples ?? []) ? 'met' : '**missed**';
  return [work, ...figures(samples), ...against, samples.length.toLocaleString('en'), target.text, result];
}

function describeRatio(value: number) {
  if (!Number.isFinite(value) || value === 0) return '';
  return value < 0.5 ? `${FIGURE.format(1 / value)}× less` : `${FIGURE.format(value)}×`;
}
