import { shell } from 'electron';
import type { ApiClient } from '../../shared/api/contract.ts';
import type { DesktopParams } from '../../shared/bridge.ts';
import { HERE, machineOf } from '../../shared/machines.ts';
import { fail, ok, type Result } from '../../shared/problem.ts';
import { openInEditor } from '../core/process/editor.ts';
import { childEnvironment } from '../core/process/environment.ts';

// A copy, since Chromium goes on to set variables for its own toolkit.
const launchEnv = { ...process.env };
let editorEnv: Promise<Record<string, string>> | undefined;

/** Opens an agent's workplace, or a file in it. */
export async function openPlace(api: ApiClient, { how, ...place }: DesktopParams<'place.open'>): Promise<Result<null>> {
  if (machineOf(place.agentId) !== HERE) {
    return fail('other-machine', 'Its files are on another machine.', 'Open them there.');
  }
  const path = await api.call('folder.locate', place);
  if (!path.ok) return path;
  if (how === 'folder') {
    shell.showItemInFolder(path.value);
    return ok(null);
  }
  const settings = await api.call('settings.get', {});
  if (!settings.ok) return settings;
  editorEnv ??= childEnvironment(launchEnv, { askLoginShell: true });
  return openInEditor(path.value, settings.value.editor, await editorEnv);
}
