import { ok } from '../../../../shared/problem.ts';
import { readProcessTable } from '../../process/process-table.ts';
import type { Handlers } from '../app.ts';

export const memoryHandlers: Handlers<'fleet.memory'> = {
  'fleet.memory': async ({ fleet }) => {
    const running = [...fleet.runners].flatMap(([agentId, { parts }]) => {
      const root = parts.keeper.child?.process ?? parts.takeOver.terminal?.pty;
      return root ? [{ agentId, root }] : [];
    });
    if (running.length === 0) return ok([]);
    const reading = readProcessTable();
    const uses = running.map(async ({ agentId, root }) => {
      const processes = await root.processes(reading);
      const bytes = processes.reduce((sum, { memoryBytes }) => sum + memoryBytes, 0);
      return { agentId, processCount: processes.length, bytes };
    });
    return ok(await Promise.all(uses));
  },
};
