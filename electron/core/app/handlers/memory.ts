import { ok } from '../../../../shared/problem.ts';
import type { Fleet } from '../../fleet/fleet.ts';
import { startOf } from '../../process/proc-folder.ts';
import { readProcessTable } from '../../process/process-table.ts';
import type { Handlers } from './handler.ts';

export function memoryHandlers(fleet: Pick<Fleet, 'agents'>): Handlers<'fleet.memory'> {
  return {
    'fleet.memory': async () => {
      const running = fleet.agents.flatMap(({ id: agentId, children, takeOver }) => {
        const root = children.current?.process ?? takeOver.terminal?.pty;
        return root ? [{ agentId, root }] : [];
      });
      if (running.length === 0) return ok([]);
      // No agent's process is older than its supervisor, and most of a desktop's are.
      const reading = readProcessTable(startOf(process.pid));
      const uses = running.map(async ({ agentId, root }) => {
        const processes = await root.processes(reading);
        const bytes = processes.reduce((sum, { memoryBytes }) => sum + memoryBytes, 0);
        return { agentId, processCount: processes.length, bytes };
      });
      return ok(await Promise.all(uses));
    },
  };
}
