import type { PageCommand } from '../../shared/bridge.ts';
import { duplicateAgent, exportAgent, importAgent } from './agent-files.ts';
import { desktop } from './api.ts';
import { openAgent, openEntry, openNewAgent, openScreen, useNavigation } from './navigation.ts';
import { toast } from './toasts.ts';

/** Does what the native menu, the tray and notifications ask of the page. */
export function obeyPageCommands(): void {
  const fetchAndRun = (): void => {
    void desktop('command.take', {}).then((taken) => {
      if (taken.ok && taken.value !== null) run(taken.value);
    });
  };
  window.tickwork.onCommandWaiting(fetchAndRun);
  fetchAndRun();
}

function run(command: PageCommand): void {
  switch (command.type) {
    case 'open-agent':
      if (command.entryId === null) openAgent(command.agentId);
      else openEntry(command.agentId, command.entryId);
      break;
    case 'open-screen':
      openScreen(command.screen);
      break;
    case 'new-agent':
      openNewAgent();
      break;
    case 'import-agent':
      void importAgent();
      break;
    case 'export-agent':
      withShownAgent(exportAgent);
      break;
    case 'duplicate-agent':
      withShownAgent(duplicateAgent);
      break;
  }
}

function withShownAgent(act: (agentId: number) => Promise<void>): void {
  const { agentId } = useNavigation.getState();
  if (agentId === null) toast('Open an agent first.');
  else void act(agentId);
}
