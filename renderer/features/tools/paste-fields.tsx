import type { ReactElement } from 'react';
import { describeServer } from '../../../shared/mcp/masking.ts';
import type { PastedServer } from '../../../shared/mcp/paste-json.ts';
import { parsePaste } from '../../../shared/mcp/paste.ts';
import { wellFormedPart } from '../../../shared/mcp/server-config.ts';
import { describeProblem } from '../../../shared/problem.ts';
import { Field } from '../../ui/field.tsx';

export interface Paste {
  text: string;
  servers: PastedServer[];
  error?: string;
}

/** A snippet, and the servers found in it under names that can still be changed. */
export function PasteFields({ paste, onChange }: { paste: Paste; onChange: (paste: Paste) => void }): ReactElement {
  function read(text: string): void {
    const found = parsePaste(text);
    if (found.ok) onChange({ text, servers: found.value });
    else onChange({ text, servers: [], error: text.trim() === '' ? undefined : describeProblem(found.problem) });
  }

  return (
    <div className="space-y-3">
      <Field
        label="Snippet"
        hint="JSON from a README or another client, a “claude mcp add” line, a command or a URL."
        error={paste.error}
      >
        {(control) => (
          <textarea
            autoFocus
            rows={7}
            spellCheck={false}
            className="control font-mono text-sm/5"
            value={paste.text}
            onChange={(event) => {
              read(event.target.value);
            }}
            {...control}
          />
        )}
      </Field>
      <ul aria-label="Servers found" className="space-y-1.5 empty:hidden">
        {paste.servers.map(({ name, entry }, index) => (
          <li key={index} className="flex items-center gap-3">
            <input
              aria-label={`Name of server ${index + 1}`}
              spellCheck={false}
              className="control w-44! shrink-0"
              value={name}
              onChange={(event) => {
                onChange({ ...paste, servers: paste.servers.with(index, { name: event.target.value, entry }) });
              }}
            />
            <code className="min-w-0 text-sm wrap-anywhere text-muted">{describeServer(wellFormedPart(entry))}</code>
          </li>
        ))}
      </ul>
    </div>
  );
}
