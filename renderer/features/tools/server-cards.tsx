import { type ReactElement, useMemo } from 'react';
import type { Diagnostic } from '../../../shared/mcp/diagnostic.ts';
import { parseMcpFile } from '../../../shared/mcp/parse-file.ts';
import type { ServerView } from '../../../shared/scope/overview.ts';
import type { McpDocument } from './mcp-document.ts';
import type { Scope } from './scope.ts';
import { ServerCard } from './server-card.tsx';

interface ServerCardsProps {
  scope: Scope;
  mcp: McpDocument;
  views: ServerView[];
  diagnostics: Diagnostic[];
}

/** The servers of the text in the editor. While that cannot be parsed, those that the agent has. */
export function ServerCards({ scope, mcp, views, diagnostics }: ServerCardsProps): ReactElement {
  const { file, draft, disk } = mcp;
  const saved = useMemo(() => parseMcpFile(disk.text ?? '').servers, [disk.text]);
  const showsViews = draft === undefined || file.fatal !== null;
  const names = new Set([...file.servers, ...(showsViews ? views : [])].map(({ name }) => name));

  if (names.size === 0) {
    return (
      <p className="rounded-lg border border-dashed px-3.5 py-3 text-muted">
        No servers yet. Add one, or paste its snippet from a README, to give this agent more tools.
      </p>
    );
  }
  return (
    <>
      {[...names].map((name) => {
        const named = (server: { name: string }): boolean => server.name === name;
        const entry = file.servers.find(named);
        return (
          <ServerCard
            key={name}
            scope={scope}
            mcp={mcp}
            name={name}
            entry={entry}
            view={views.find(named)}
            isUnsaved={!!entry && JSON.stringify(entry.written) !== JSON.stringify(saved.find(named)?.written)}
            mistake={diagnostics.find(({ server, severity }) => server === name && severity === 'error')}
          />
        );
      })}
    </>
  );
}
