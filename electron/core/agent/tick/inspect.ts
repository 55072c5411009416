import { identifyFolder } from '../../files/identify-folder.ts';
import type { Workplace } from '../../interfaces/workplace.ts';
import type { Servers } from '../../mcp/servers.ts';
import type { PromptFile } from '../../prompt/prompt-file.ts';
import type { SettingsGuard } from '../../trust/settings-guard.ts';
import type { AgentSandbox } from '../../workplace/sandbox/agent-sandbox.ts';
import type { Children } from '../child/children.ts';
import type { Inspection } from '../lifecycle/inputs.ts';
import type { ControlFiles } from './control-files.ts';

export interface InspectNeeds {
  workplace: Pick<Workplace, 'cwd'>;
  controlFiles: ControlFiles;
  promptFile: Pick<PromptFile, 'pickUp'>;
  children: Pick<Children, 'whyOutdated'>;
  guard: Pick<SettingsGuard, 'whyOutdated'>;
  sandbox: Pick<AgentSandbox, 'whyOutdated'>;
  servers: Pick<Servers, 'beforeTick'>;
}

/** A look at the agent's surroundings, just before each gate, tick and message. */
export function inspectSurroundings({
  workplace,
  controlFiles,
  promptFile,
  children,
  guard,
  sandbox,
  servers,
}: InspectNeeds): Inspection {
  const folder = identifyFolder(workplace.cwd);
  if (!folder.ok)
    return { asked: { clear: false, reset: false }, outdated: null, hold: { ...folder.problem, until: null } };
  promptFile.pickUp();
  // Left by something other than the coming tick.
  controlFiles.takeDidWork();
  const outdated = children.whyOutdated(folder.value) ?? guard.whyOutdated() ?? sandbox.whyOutdated();
  if (outdated === null) servers.beforeTick();
  return { asked: controlFiles.requests(), outdated, hold: null };
}
