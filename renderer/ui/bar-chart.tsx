import { type ReactElement, useState } from 'react';

export interface Series {
  name: string;
  /** A background class. */
  colour: string;
  /** One for each bar. */
  values: number[];
}

interface BarChartProps {
  title: string;
  note?: string;
  /** The name of each bar. */
  labels: string[];
  series: Series[];
  format: (value: number) => string;
  /** Said in place of bars when all are zero. */
  emptyText: string;
  limit?: { value: number; label: string };
  /** A height class. */
  height: string;
  maxLabels?: number;
}

/** A limit further above the tallest bar than this would flatten them all, so it is only named. */
const MAX_LIMIT_RATIO = 3;

/** Stacked bars. Pointing at one gives its figures, which are also its accessible name. */
export function BarChart(props: BarChartProps): ReactElement {
  const { title, note, labels, format, emptyText, limit, height, maxLabels = 8 } = props;
  const [pointed, setPointed] = useState<number | null>(null);
  const series = props.series.filter(({ values }) => values.some((value) => value > 0));
  const sums = labels.map((_, bar) => series.reduce((sum, { values }) => sum + (values[bar] ?? 0), 0));
  const peak = Math.max(0, ...sums);
  const line = limit && peak > 0 && limit.value <= peak * MAX_LIMIT_RATIO ? limit : undefined;
  const top = roundUp(Math.max(peak, line?.value ?? 0));
  const percent = (value: number): string => `${String((100 * value) / top)}%`;
  const partsOf = (bar: number): (Series & { text: string })[] =>
    series.flatMap((each) => (each.values[bar] ? [{ ...each, text: format(each.values[bar]) }] : []));

  return (
    <section aria-label={title} className="min-w-0 card px-3.5 py-2.5">
      <div className="flex flex-wrap items-center gap-x-3">
        <h2 className="font-semibold">{title}</h2>
        <span className="flex-1 whitespace-nowrap text-muted">
          {[note, !line && limit?.label].filter(Boolean).join(' · ')}
        </span>
        <div className="flex flex-wrap gap-x-3 text-sm">
          {series.map((each) => (
            <Key key={each.colour} {...each} />
          ))}
        </div>
      </div>
      <div className={`relative mt-4 mb-5 ml-11 flex border-b ${height}`} onPointerLeave={() => setPointed(null)}>
        {peak === 0 && <p className="absolute inset-0 -ml-11 grid place-items-center text-muted">{emptyText}</p>}
        {(peak === 0 ? [] : [top / 2, top]).map((value) => (
          <div key={value} aria-hidden className="absolute inset-x-0 border-t" style={{ bottom: percent(value) }}>
            <span className="absolute -top-2 right-full pr-2 text-xs text-muted tabular-nums">{format(value)}</span>
          </div>
        ))}
        {labels.map((label, bar) => (
          <div
            key={bar}
            role="img"
            aria-label={`${label}: ${[format(sums[bar] ?? 0), ...partsOf(bar).map(({ name, text }) => `${name} ${text}`)].join(', ')}`}
            className="relative flex min-w-0 flex-1 flex-col-reverse items-center hover:bg-hover/60"
            onPointerEnter={() => setPointed(bar)}
          >
            {partsOf(bar).map(({ colour, values }) => (
              <div
                key={colour}
                className={`min-h-px w-3/4 max-w-16 shrink-0 last-of-type:rounded-t-xs ${colour}`}
                style={{ height: percent(values[bar] ?? 0) }}
              />
            ))}
            {bar % Math.ceil(labels.length / maxLabels) === 0 && (
              <span className="absolute top-full pt-1 text-xs whitespace-nowrap text-muted">{label}</span>
            )}
            {bar === pointed && peak > 0 && (
              <Readout
                label={label}
                sum={format(sums[bar] ?? 0)}
                parts={partsOf(bar)}
                isLeft={bar >= labels.length / 2}
              />
            )}
          </div>
        ))}
        {line && (
          <div
            className="pointer-events-none absolute inset-x-0 border-t border-dashed border-warn-mark"
            style={{ bottom: percent(line.value) }}
          >
            <span className="absolute top-0.5 left-0 rounded-xs bg-card px-1 text-xs text-warn">{line.label}</span>
          </div>
        )}
      </div>
    </section>
  );
}

function Key({ name, colour }: Pick<Series, 'name' | 'colour'>): ReactElement {
  return (
    <span className="flex max-w-44 items-center gap-1.5">
      <span className={`size-2.5 shrink-0 rounded-xs ${colour}`} />
      <span className="truncate">{name}</span>
    </span>
  );
}

function Readout(props: {
  label: string;
  sum: string;
  parts: (Series & { text: string })[];
  isLeft: boolean;
}): ReactElement {
  return (
    <span
      className={`pointer-events-none absolute bottom-2 z-1 mx-1 grid w-max grid-cols-[auto_auto] gap-x-5 card px-2.5 py-1.5 text-sm tabular-nums shadow-float *:even:text-right ${props.isLeft ? 'right-full' : 'left-full'}`}
    >
      <b className="font-semibold">{props.label}</b>
      <b className="font-semibold">{props.sum}</b>
      {props.parts
        .toReversed()
        .flatMap((part) => [
          <Key key={part.colour} {...part} />,
          <span key={`${part.colour} value`}>{part.text}</span>,
        ])}
    </span>
  );
}

/** To a figure whose half is round too, and whole for a count. */
function roundUp(value: number): number {
  if (value === 0) return 1;
  const unit = 10 ** Math.floor(Math.log10(value));
  const steps = unit === 1 ? [2, 4, 6, 8] : [1, 1.2, 1.6, 2, 3, 4, 5, 6, 8];
  return unit * (steps.find((step) => step * unit >= value) ?? 10);
}
