import type { Changes } from '../../changes/changes.ts';
import type { Files } from '../../checks/files.ts';
import type { AgentStore } from '../../store/agent-store.ts';
import { readChangeCounts } from '../../store/turn-changes.ts';

/** An agent's snapshots, as its checks see them. */
export function checkedFiles(changes: Changes, store: AgentStore, takesSnapshots: () => boolean): Files {
  return {
    state: async () => {
      const state = takesSnapshots() ? await changes.currentState() : null;
      return state?.ok ? state.value : null;
    },
    around: (turn) => changes.statesOf(turn),
    counts: (turn) => readChangeCounts(store.database, turn.id),
    between: async (from, to) => {
      const paths = await changes.pathsBetween(from, to);
      return paths.ok ? paths.value : null;
    },
    without: async (state, paths) => {
      const rest = paths.size === 0 ? null : await changes.stateWithout(state, paths);
      return rest?.ok ? rest.value : state;
    },
    unseen: (work) => changes.unseen(work),
    undo: async (turn) => {
      const report = await changes.undoRunning(turn, 'The check failed, so Tickwork');
      if (!report.ok) return report.problem.cause;
      const [conflict] = report.value.conflicts;
      return conflict ? `${conflict.path} ${conflict.reason}` : null;
    },
    redo: async (turn) => {
      const report = await changes.redoRunning(turn);
      return report.ok && report.value.isDone;
    },
  };
}
