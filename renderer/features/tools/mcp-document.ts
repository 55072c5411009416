import { useEffect, useMemo } from 'react';
import type { AgentDefinition } from '../../../shared/agent/definition.ts';
import { editMcpText, type McpEdit } from '../../../shared/mcp/edit-file.ts';
import { MCP_FILE, type McpFile, parseMcpFile } from '../../../shared/mcp/parse-file.ts';
import { type Rename, renamedServers } from '../../../shared/mcp/renamed-servers.ts';
import { ok, type Result } from '../../../shared/problem.ts';
import type { McpFileView, ScopeOverview } from '../../../shared/scope/overview.ts';
import { withBothNames, withNewNames } from '../../../shared/scope/renames.ts';
import { call } from '../../state/api.ts';
import { type McpDraft, setMcpDraft, useMcpDrafts } from '../../state/mcp-drafts.ts';
import { reviseAgent } from '../../state/revise-agent.ts';
import { toast, toastProblem } from '../../state/toasts.ts';

/** The one text that the cards and the raw editor both show and change. */
export interface McpDocument {
  agentId: number;
  disk: McpFileView;
  draft: McpDraft | undefined;
  /** The draft's, or else the disk's. */
  file: McpFile;
  /** The disk has changed since the draft began. */
  isInConflict: boolean;
  type: (text: string) => void;
  /** The text as it would be after these edits. */
  preview: (edits: McpEdit[]) => Result<string>;
  /** Saved at once, unless there is a draft: then they join it, so that nothing half typed is saved unasked. */
  edit: (edits: McpEdit[], done: string, leaveSecretsIn?: string[]) => Promise<Result<null>>;
  save: (draft: McpDraft) => Promise<void>;
}

export function useMcpDocument(
  agentId: number,
  disk: McpFileView,
  onAnswer: (overview: ScopeOverview | null) => void,
): McpDocument {
  const stored = useMcpDrafts((drafts) => drafts[agentId]);
  const draft = stored?.text === disk.text ? undefined : stored;
  const current: McpDraft = draft ?? { text: disk.text ?? '', base: disk.text, renames: [] };
  const file = useMemo(() => parseMcpFile(current.text), [current.text]);

  // A draft that the disk has caught up with must not come back at the disk's next change.
  useEffect(() => {
    if (stored && !draft) setMcpDraft(agentId, null);
  }, [agentId, stored, draft]);

  const preview = (edits: McpEdit[]): Result<string> =>
    edits.reduce<Result<string>>(
      (result, edit) => (result.ok ? editMcpText(result.value || null, edit) : result),
      ok(current.text),
    );

  async function write(next: McpDraft, done: string): Promise<Result<null>> {
    const saved = await saveWithRules(agentId, next);
    onAnswer(saved.ok ? saved.value : null);
    if (!saved.ok) return saved;
    // What was typed while it was being saved stays, as a draft of the new file.
    const latest = useMcpDrafts.getState()[agentId];
    const written = saved.value.file.text;
    const typedSince = latest && latest.text !== next.text ? { ...latest, base: written, renames: [] } : null;
    setMcpDraft(agentId, typedSince);
    toast(written === next.text ? done : `${done}, with its secrets kept out of the file`);
    return ok(null);
  }

  return {
    agentId,
    disk,
    draft,
    file,
    isInConflict: draft !== undefined && draft.base !== disk.text,
    preview,
    type(text) {
      setMcpDraft(agentId, { ...current, text });
    },
    async edit(edits, done, leaveSecretsIn = []) {
      const edited = preview(edits);
      if (!edited.ok) return edited;
      const renames = edits.flatMap((edit): Rename[] => (edit.type === 'rename' ? [[edit.name, edit.to]] : []));
      const next = {
        ...current,
        text: edited.value,
        renames: [...current.renames, ...renames],
        leaveSecretsIn: [...(current.leaveSecretsIn ?? []), ...leaveSecretsIn],
      };
      if (draft === undefined) {
        setMcpDraft(agentId, null);
        return write(next, done);
      }
      setMcpDraft(agentId, next);
      toast(`${done} in the draft. Save to apply it.`);
      return ok(null);
    },
    async save(next) {
      const saved = await write(next, `Saved ${MCP_FILE}`);
      // A conflict has a notice of its own, with the way to resolve it.
      if (!saved.ok && saved.problem.code !== 'mcp-conflict') toastProblem(saved.problem);
    },
  };
}

/** Rules name a tool by its server. They cover a new name before the child has it, or an off tool could run. */
async function saveWithRules(
  agentId: number,
  { text, base, renames: made, leaveSecretsIn }: McpDraft,
): Promise<Result<ScopeOverview>> {
  const renames = renamedServers(base ?? '', text, made);
  if (renames.length === 0) return call('mcp.save', { agentId, text, base, leaveSecretsIn });

  let before: Partial<AgentDefinition> = {};
  const widened = await reviseAgent(agentId, ({ tools, optionalServers }) => {
    before = { tools, optionalServers };
    return withBothNames({ tools, optionalServers }, renames);
  });
  if (!widened.ok) return widened;
  const saved = await call('mcp.save', { agentId, text, base, leaveSecretsIn });
  const narrowed = await reviseAgent(agentId, (definition) => (saved.ok ? withNewNames(definition, renames) : before));
  if (!narrowed.ok) toastProblem(narrowed.problem);
  return saved;
}
