import { relative } from 'node:path';
import type { AgentReport } from '../../../../shared/api/report.ts';
import { ok, type Result } from '../../../../shared/problem.ts';
import type { Phone } from '../../alerts/phone.ts';
import { isInside, realPath } from '../../files/real-path.ts';
import type { Fleet } from '../../fleet/fleet.ts';
import type { Store } from '../../store/agent-store.ts';
import { readDocument, writeDocument } from '../../store/documents.ts';
import { readReport } from '../../store/report/read-report.ts';
import { type Absence, absenceAt, absenceSchema } from '../absence.ts';
import type { Handlers } from './handler.ts';

const ABSENCE_KEY = 'absence';

export function reportHandlers(
  fleet: Fleet,
  { database, writes }: Store,
  phone: Pick<Phone, 'looked'>,
): Handlers<`report.${'read' | 'looked' | 'dismiss'}`> {
  const stored = (): Absence => readDocument(database, ABSENCE_KEY, absenceSchema);

  function store(absence: Absence): Result<null> {
    writes.add(() => writeDocument(database, ABSENCE_KEY, absence));
    return ok(null);
  }

  function reportOn(since: number, limit: number): AgentReport[] {
    const agents = fleet.agents.map((agent) => {
      const { id, name, holds } = agent.status();
      return { id, name, isHeld: holds.length > 0 };
    });
    return readReport(database, agents, { since, limit, now: Date.now() });
  }

  return {
    'report.read': ({ since: asked, limit }) => {
      const now = Date.now();
      const absence = absenceAt(stored(), now);
      const since = asked ?? absence.since ?? absence.lookedAt ?? now;
      const agents = reportOn(since, limit).map((report) =>
        withShortPaths(report, fleet.get(report.agentId)?.workplace.lastCwd),
      );
      return ok({ since, isOpen: absence.since !== null, agents });
    },
    'report.looked': ({ wasClosed, sawReport }) => {
      phone.looked();
      const now = Date.now();
      const before = stored();
      const { since, isRead } = absenceAt(before, now, wasClosed);
      // Otherwise what happens from now on, before the user's eyes, would be reported as missed.
      const isEmpty = since !== null && since !== before.since && reportOn(since, 1).length === 0;
      const absence = { lookedAt: now, since: isEmpty ? null : since, isRead: isRead || sawReport };
      store(absence);
      return ok({ hasUnread: absence.since !== null && !absence.isRead });
    },
    'report.dismiss': () => store({ lookedAt: Date.now(), since: null, isRead: false }),
  };
}

function withShortPaths(report: AgentReport, cwd: string | undefined): AgentReport {
  if (cwd === undefined || report.files.items.length === 0) return report;
  const folder = realPath(cwd);
  const items = report.files.items.map((file) =>
    isInside(folder, file.text) ? { ...file, text: relative(folder, file.text) } : file,
  );
  return { ...report, files: { ...report.files, items } };
}
