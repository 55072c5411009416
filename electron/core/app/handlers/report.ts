import { relative } from 'node:path';
import type { AgentReport } from '../../../../shared/api/report.ts';
import { ok, type Result } from '../../../../shared/problem.ts';
import { isInside, realPath } from '../../scope/real-path.ts';
import { readDocument, writeDocument } from '../../store/documents.ts';
import { readReport } from '../../store/report/read-report.ts';
import { type Absence, absenceAt, absenceSchema } from '../absence.ts';
import type { App, Handlers } from '../app.ts';

const ABSENCE_KEY = 'absence';

export const reportHandlers: Handlers<`report.${'read' | 'looked' | 'dismiss'}`> = {
  'report.read': (app, { since: asked, limit }) => {
    const now = Date.now();
    const absence = absenceAt(stored(app), now);
    const since = asked ?? absence.since ?? absence.lookedAt ?? now;
    const agents = reportOn(app, since, limit).map((report) => withShortPaths(app, report));
    return ok({ since, isOpen: absence.since !== null, agents });
  },

  'report.looked': (app, { wasClosed, sawReport }) => {
    const now = Date.now();
    const before = stored(app);
    const { since, isRead } = absenceAt(before, now, wasClosed);
    // Otherwise what happens from now on, before the user's eyes, would be reported as missed.
    const isEmpty = since !== null && since !== before.since && reportOn(app, since, 1).length === 0;
    const absence = { lookedAt: now, since: isEmpty ? null : since, isRead: isRead || sawReport };
    store(app, absence);
    return ok({ hasUnread: absence.since !== null && !absence.isRead });
  },

  'report.dismiss': (app) => store(app, { lookedAt: Date.now(), since: null, isRead: false }),
};

function reportOn({ database, fleet }: App, since: number, limit: number): AgentReport[] {
  const agents = [...fleet.runners.values()].map((runner) => {
    const { id, name, holds } = runner.status();
    return { id, name, isHeld: holds.length > 0 };
  });
  return readReport(database, agents, { since, limit, now: Date.now() });
}

function withShortPaths({ fleet }: App, report: AgentReport): AgentReport {
  const runner = fleet.runners.get(report.agentId);
  if (runner === undefined || report.files.items.length === 0) return report;
  const folder = realPath(runner.parts.workplace.cwd ?? runner.agent.definition.folder);
  const items = report.files.items.map((file) =>
    isInside(folder, file.text) ? { ...file, text: relative(folder, file.text) } : file,
  );
  return { ...report, files: { ...report.files, items } };
}

function stored({ database }: App): Absence {
  return readDocument(database, ABSENCE_KEY, absenceSchema);
}

function store({ database, writes }: App, absence: Absence): Result<null> {
  writes.add(() => {
    writeDocument(database, ABSENCE_KEY, absence);
  });
  return ok(null);
}
