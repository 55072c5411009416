import type { ReactElement } from 'react';
import { variablesIn } from '../../../shared/mcp/move-secrets.ts';
import { MCP_FILE, type ServerEntry } from '../../../shared/mcp/parse-file.ts';
import type { McpFileView } from '../../../shared/scope/overview.ts';
import { shortPath } from '../../state/launch.ts';
import { CheckField } from '../../ui/field.tsx';

/** Says where the values of a server's variables are, if Tickwork keeps any of them. */
export function KeptSecretsLine({ entry, disk }: { entry: ServerEntry; disk: McpFileView }): ReactElement | null {
  const { path, names } = disk.keptSecrets;
  const used = variablesIn(JSON.stringify(entry.config)).filter((name) => names.includes(name));
  if (used.length === 0) return null;
  return (
    <p className="border-t px-3.5 py-2 text-sm wrap-anywhere text-muted">
      <code>{used.join(', ')}</code> {used.length === 1 ? 'is' : 'are'} kept outside the folder, in{' '}
      <code className="select-text">{shortPath(path)}</code>
    </p>
  );
}

export function KeepOutField(props: {
  disk: McpFileView;
  value: boolean;
  onChange: (value: boolean) => void;
}): ReactElement {
  const { disk, value, onChange } = props;
  const path = shortPath(disk.keptSecrets.path);
  return (
    <div className="wrap-anywhere">
      <CheckField
        label={`Keep its secrets out of ${MCP_FILE}`}
        hint={
          value
            ? `The file gets a \${VARIABLE} for each, and the values go to ${path}`
            : 'They are written as they are, for anyone who gets the file or its repository.'
        }
        value={value}
        onChange={onChange}
      />
    </div>
  );
}
