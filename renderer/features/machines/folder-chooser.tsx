import { CornerLeftUp, Folder, FolderOpen, type LucideIcon } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';
import type { FolderListing } from '../../../shared/api/folder-list.ts';
import { HERE } from '../../../shared/machines.ts';
import type { Problem } from '../../../shared/problem.ts';
import { callOn, desktop } from '../../state/api.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { ProblemNotice } from '../../ui/notice.tsx';

interface ChooserProps {
  /** Asked at the click. */
  machine: () => number;
  startAt: string;
  onChoose: (folder: string) => void;
}

/** The system's own dialog for this computer, which must never be given another machine's path. */
export function FolderChooser({ machine, startAt, onChoose }: ChooserProps): ReactElement {
  const [browsed, setBrowsed] = useState<number | null>(null);
  async function pick(): Promise<void> {
    if (machine() !== HERE) {
      setBrowsed(machine());
      return;
    }
    const picked = await desktop('folder.pick', { startAt });
    if (picked.ok && picked.value !== null) onChoose(picked.value);
  }
  return (
    <>
      <Button icon={FolderOpen} className="h-8" onClick={pick}>
        Choose…
      </Button>
      {browsed !== null && (
        <FolderBrowser machine={browsed} startAt={startAt} onChoose={onChoose} onClose={() => setBrowsed(null)} />
      )}
    </>
  );
}

function FolderBrowser(props: Omit<ChooserProps, 'machine'> & { machine: number; onClose: () => void }): ReactElement {
  const { machine, startAt, onChoose, onClose } = props;
  const [wanted, setWanted] = useState(startAt || '~');
  const [listing, setListing] = useState<FolderListing | null>(null);
  const [problem, setProblem] = useState<Problem | null>(null);
  useEffect(() => {
    let isCurrent = true;
    void callOn(machine, 'folder.list', { folder: wanted }).then((listed) => {
      if (!isCurrent) return;
      setProblem(listed.ok ? null : listed.problem);
      if (listed.ok) setListing(listed.value);
      else if (wanted === startAt && listed.problem.code === 'bad-folder') setWanted('~');
    });
    return () => {
      isCurrent = false;
    };
  }, [machine, startAt, wanted]);

  function choose(): void {
    if (listing) onChoose(listing.folder);
    onClose();
  }

  const row = (Icon: LucideIcon, name: string, path: string): ReactElement => (
    <li key={path}>
      <button
        className="flex w-full items-center gap-2 px-3 py-1.5 text-left -outline-offset-2 hover:bg-hover"
        onClick={() => setWanted(path)}
      >
        <Icon size={14} className="shrink-0 text-muted" />
        <span className="truncate">{name}</span>
      </button>
    </li>
  );
  return (
    <Dialog
      title="Choose the agent’s folder"
      description={listing?.folder ?? wanted}
      onClose={onClose}
      footer={
        <Button variant="primary" disabled={listing === null} onClick={choose}>
          Use this folder
        </Button>
      }
    >
      <div className="space-y-3">
        {problem && <ProblemNotice problem={problem} />}
        <ul aria-label="Folders" className="h-64 overflow-y-auto card">
          {listing?.parent && row(CornerLeftUp, 'Up', listing.parent)}
          {listing?.children.map(({ name, path }) => row(Folder, name, path))}
        </ul>
      </div>
    </Dialog>
  );
}
