import { CalendarSearch, Download, ListFilter } from 'lucide-react';
import { memo, useState } from 'react';
import { useIntent } from '../../state/intents.ts';
import { usePreferences } from '../../state/preferences.ts';
import { STRIP_LENGTH } from '../../state/shown.ts';
import { NO_FILTER, setFilter } from '../../state/timeline-feed.ts';
import { setDensity } from '../../state/timeline-view.ts';
import { useTimeline } from '../../state/timeline.ts';
import { IconButton } from '../../ui/button.tsx';
import { Segmented } from '../../ui/segmented.tsx';
import { TickStrip } from '../status/tick-strip.tsx';
import { DateDialog, ExportDialog } from './date-dialogs.tsx';
import { FilterBar } from './filter-bar.tsx';

const DENSITIES = [
  { value: 'outcomes', label: 'Outcomes' },
  { value: 'steps', label: 'Steps' },
  { value: 'everything', label: 'Everything' },
] as const;

export const TimelineToolbar = memo(function TimelineToolbar({
  agentId,
  isAsking,
}: {
  agentId: number;
  isAsking: boolean;
}) {
  const density = usePreferences((preferences) => preferences.density);
  const isFiltered = useTimeline(({ filter }) => filter !== null);
  const [isFilterOpen, setFilterOpen] = useState(false);
  const [dialog, setDialog] = useState<'date' | 'export' | null>(null);
  const showsFilter = isFilterOpen || isFiltered;
  useIntent('filter', toggleFilter);
  useIntent('jump-to-date', () => setDialog('date'));
  useIntent('export', () => setDialog('export'));

  function toggleFilter(): void {
    setFilterOpen(!showsFilter);
    if (isFiltered) void setFilter(NO_FILTER);
  }

  return (
    <div className="@container mx-auto w-full max-w-302.5 space-y-2 px-6 pt-4 pb-2">
      <div className="flex items-center gap-x-3 gap-y-1.5 @max-[28rem]:flex-wrap">
        <TickStrip agentId={agentId} length={STRIP_LENGTH} isAsking={isAsking} />
        <div className="flex gap-0.5 @max-[28rem]:flex-1 @min-[28rem]:ml-auto">
          <IconButton
            small
            icon={ListFilter}
            label="Filter"
            aria-pressed={showsFilter}
            className="aria-pressed:bg-accent/12 aria-pressed:text-accent"
            onClick={toggleFilter}
          />
          <IconButton small icon={CalendarSearch} label="Jump to a date" onClick={() => setDialog('date')} />
          <IconButton small icon={Download} label="Export the timeline" onClick={() => setDialog('export')} />
        </div>
        <Segmented label="Density" value={density} options={DENSITIES} onChange={setDensity} />
      </div>
      {showsFilter && <FilterBar agentId={agentId} />}
      {dialog === 'date' && <DateDialog agentId={agentId} onClose={() => setDialog(null)} />}
      {dialog === 'export' && <ExportDialog agentId={agentId} onClose={() => setDialog(null)} />}
    </div>
  );
});
