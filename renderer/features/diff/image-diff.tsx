import { type ReactElement, useState } from 'react';
import type { FileContent, FileVersions } from '../../../shared/api/changes.ts';
import { formatSize } from './file-size.ts';

const CHEQUERS = 'repeating-conic-gradient(var(--color-hover) 0 25%, transparent 0 50%) 0 0 / 16px 16px';

export function ImageDiff({ versions }: { versions: FileVersions }): ReactElement {
  return (
    <div className="flex min-h-0 flex-1 items-center justify-center gap-6 p-6">
      {versions.old && <Version label={versions.new ? 'Before' : 'Deleted'} colour="text-bad" content={versions.old} />}
      {versions.new && <Version label={versions.old ? 'After' : 'Added'} colour="text-good" content={versions.new} />}
    </div>
  );
}

function Version({ label, colour, content }: { label: string; colour: string; content: FileContent }): ReactElement {
  const [dimensions, setDimensions] = useState('');
  return (
    <figure className="flex max-h-full min-w-0 flex-1 flex-col items-center gap-2">
      <span className={`font-semibold ${colour}`}>{label}</span>
      {content.kind === 'image' && (
        <img
          alt={`${label}: the image`}
          className="min-h-0 max-w-full border object-contain"
          style={{ background: CHEQUERS }}
          src={`data:${content.image.mediaType};base64,${content.image.base64}`}
          onLoad={({ currentTarget: image }) => setDimensions(`${image.naturalWidth} × ${image.naturalHeight} · `)}
        />
      )}
      <figcaption className="text-sm text-muted tabular-nums">
        {content.kind === 'image' ? dimensions : 'Not shown · '}
        {formatSize(content.bytes)}
      </figcaption>
    </figure>
  );
}
