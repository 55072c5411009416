import { MCP_FILE } from '../../../shared/mcp/parse-file.ts';
import { fail } from '../../../shared/problem.ts';
import type { ApprovedServers, FolderConfiguration } from '../interfaces/folder-configuration.ts';
import { summarise } from './review.ts';
import type { SettingsGuard } from './settings-guard.ts';
import type { Trust } from './trust.ts';
import { vouchedServers } from './vouched-servers.ts';

/** What a person has approved of `.mcp.json`, for the piece that runs its servers. */
export function approvedServers(
  trust: Trust,
  guard: SettingsGuard,
  configuration: FolderConfiguration,
): ApprovedServers {
  return {
    text: () => trust.mcpText(),
    hold: () => trust.hold(),
    applied: () => trust.rules.finish(),
    save: (base, write) => trust.saveMcp(base, write),
    look: () => {
      const assessment = trust.look();
      const { record, onDisk, unapproved } = assessment;
      return {
        textInUse: record.inUse[MCP_FILE] ?? null,
        textOnDisk: onDisk[MCP_FILE] ?? null,
        waiting: unapproved.filter(({ kind }) => kind === 'server').map(({ name }) => name),
        summary: summarise(assessment),
        disabledIn: (server) => configuration.disabledIn([onDisk, record.inUse], server),
      };
    },
    refuseTest: (server, text) => {
      const { record, onDisk } = trust.current;
      const plan = guard.plan();
      const isVouchedFor = vouchedServers(record.approved, onDisk[MCP_FILE] ?? '', text).some(
        ({ name }) => name === server,
      );
      if (isVouchedFor && !(plan.how === 'held' && plan.isUrgent)) return null;
      const { cause, remedy } = trust.hold() ?? {
        cause: `The server ${server} was written outside Tickwork, and has not been reviewed.`,
        remedy: 'Switch it on and review it.',
      };
      return fail('unapproved', cause, remedy);
    },
  };
}
