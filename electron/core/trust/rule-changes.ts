import { MCP_FILE, parseMcpFile } from '../../../shared/mcp/parse-file.ts';
import { renamedServers } from '../../../shared/mcp/renamed-servers.ts';
import { rulesForAbsentServers } from '../../../shared/scope/absent-servers.ts';
import { withServerRenamed } from '../../../shared/scope/edit-rules.ts';
import { type ToolRules, type Verdict, VERDICTS } from '../../../shared/scope/tool-rules.ts';
import type { TrustReview } from '../../../shared/scope/trust-review.ts';
import type { Assessment } from './assess.ts';

/** What a yes does to the rules, which name a tool by its server. */
export function ruleChanges({ record, onDisk, unapproved }: Assessment, rules: ToolRules): TrustReview['ruleChanges'] {
  const [before, after] = [record.inUse[MCP_FILE] ?? '', onDisk[MCP_FILE] ?? ''];
  const servers = unapproved.filter(({ kind }) => kind === 'server').map(({ name }) => name);
  if (servers.length === 0) return [];

  const renames = renamedServers(before, after);
  const carried = renames.flatMap(([from, to]) => {
    const renamed = withServerRenamed(rules, from, to);
    const moved = listRules(renamed, (rule, verdict) => !rules[verdict].includes(rule));
    return moved === ''
      ? []
      : { isLoss: false, text: `${from} is renamed to ${to}, and its rules follow it: ${moved}.` };
  });

  const known = [...namesIn(before), ...renames.map(([, to]) => to)];
  const added = servers.filter((name) => !known.includes(name));
  const left = renames.reduce((rest, [from, to]) => withServerRenamed(rest, from, to), rules);
  const absent = rulesForAbsentServers(left, namesIn(after));
  if (added.length === 0 || absent.length === 0) return carried;
  const lost = listRules(left, (rule) => absent.includes(rule));
  const text = `No server will fit ${lost}. If that was meant for what is now ${added.join(' or ')}, set it for that name first.`;
  return [...carried, { isLoss: true, text }];
}

function listRules(rules: ToolRules, isListed: (rule: string, verdict: Verdict) => boolean): string {
  return VERDICTS.flatMap((verdict) =>
    rules[verdict].filter((rule) => isListed(rule, verdict)).map((rule) => `${rule} (${verdict})`),
  ).join(', ');
}

function namesIn(text: string): string[] {
  return parseMcpFile(text).servers.map(({ name }) => name);
}
