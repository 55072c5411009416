import { type ReactElement, useState } from 'react';
import { TRIAL_GAPS, type Trial, type TrialColumn } from '../../../shared/api/trials.ts';
import { formatMoment } from '../../../shared/timeline/times.ts';
import { useToday } from '../../state/clock.ts';
import { lazily } from '../../ui/lazily.tsx';
import { CellSummary } from './cell-summary.tsx';
import { columnName } from './column-name.ts';

const CellDialog = lazily(async () => (await import('./cell-dialog.tsx')).CellDialog);

/** Ticks by prompts. */
export function TrialTable({ trial, folder }: { trial: Trial; folder: string }): ReactElement {
  const today = useToday();
  const [opened, setOpened] = useState<{ tickId: number; column: TrialColumn } | null>(null);
  const openedRow = trial.rows.find(({ tick }) => tick.id === opened?.tickId);
  return (
    <div className="overflow-clip card">
      <table aria-label="Ticks by prompts" className="w-full table-fixed text-left">
        <thead className="sticky top-0 z-1 bg-card">
          <tr className="divide-x">
            {trial.columns.map((column) => (
              <th key={column} scope="col" className="h-9 truncate px-3 font-semibold">
                {columnName(column, trial)}
              </th>
            ))}
          </tr>
        </thead>
        {trial.rows.map(({ tick, gaps, cells }) => (
          <tbody key={tick.id} aria-label={`Tick ${String(tick.number)}`}>
            <tr className="border-y bg-page">
              <th scope="rowgroup" colSpan={cells.length} className="px-3 py-1 text-sm font-normal text-muted">
                <span className="font-semibold text-ink">Tick {tick.number}</span> ·{' '}
                {formatMoment(tick.startedAt, today)} · prompt v{tick.promptVersion}
                {gaps.map((gap) => ` · ${TRIAL_GAPS[gap]}`)}
              </th>
            </tr>
            <tr className="divide-x">
              {cells.map((cell) => (
                <td key={cell.column} className="relative px-3 py-2 align-top has-[button]:hover:bg-hover/40">
                  <CellSummary cell={cell} record={cells[0] ?? cell} folder={folder} />
                  {cell.state !== 'waiting' && cell.outcome !== 'skipped' && (
                    <button
                      aria-label={`Open tick ${String(tick.number)}: ${columnName(cell.column, trial)}`}
                      title="Show its steps and its changes"
                      className="absolute inset-0 -outline-offset-2"
                      onClick={() => setOpened({ tickId: tick.id, column: cell.column })}
                    />
                  )}
                </td>
              ))}
            </tr>
          </tbody>
        ))}
      </table>
      {opened && openedRow && (
        <CellDialog
          trial={trial}
          row={openedRow}
          column={opened.column}
          folder={folder}
          onClose={() => setOpened(null)}
        />
      )}
    </div>
  );
}
