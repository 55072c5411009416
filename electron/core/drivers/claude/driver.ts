import type { AgentDriver, Transcripts } from '../../interfaces/driver.ts';
import type { FolderConfiguration } from '../../interfaces/folder-configuration.ts';
import { refuseClaudePath } from './check-path.ts';
import { disabledIn } from './configuration/disabled-servers.ts';
import { copyInstructionsAbove } from './configuration/instructions-above.ts';
import { itemsIn } from './configuration/items.ts';
import { planFor } from './configuration/plan.ts';
import { isPromptFile, readConfiguration } from './configuration/read.ts';
import { foldersToWatch, watchConfiguration } from './configuration/watch.ts';
import { locateClaude } from './locate.ts';
import { askPayer } from './payer.ts';
import { readToolDefinitions, removeProjectsUnder, writeExcerpt } from './replay.ts';
import { claudeSecrets } from './sandbox-settings.ts';
import { removeAbandonedSessionFiles } from './session-files.ts';
import { startChild, type StartNeeds } from './start.ts';
import { withoutStreamedText } from './streamed-text.ts';
import { openTerminal } from './terminal.ts';
import { findTranscript, keepTranscript, projectsFolder } from './transcript-files.ts';
import { readContextTokens } from './transcript-size.ts';
import { readUsageSince } from './transcript-usage.ts';
import { listTranscripts } from './transcripts.ts';

export interface ClaudeNeeds extends StartNeeds {
  /** What children inherit. It may have to wait for the login shell. */
  baseEnv: () => Promise<Record<string, string>>;
  /** From the settings. */
  manualPath: () => string | null;
}

export const claudeConfiguration: FolderConfiguration = {
  read: readConfiguration,
  itemsIn,
  planFor,
  isPromptFile,
  disabledIn,
  copyInstructionsAbove,
  foldersToWatch,
  watch: watchConfiguration,
};

export const claudeTranscripts: Transcripts = {
  homeOf: projectsFolder,
  list: listTranscripts,
  changedAt: async (home, sessionId) => (await findTranscript(home, sessionId))?.changedAt ?? null,
  find: async (home, sessionId) => (await findTranscript(home, sessionId))?.path ?? null,
  excerpt: writeExcerpt,
  toolsIn: readToolDefinitions,
  removeUnder: removeProjectsUnder,
  keep: keepTranscript,
  usageSince: readUsageSince,
  contextTokens: readContextTokens,
};

export function claudeDriver({ dataFolder, spawner, log, baseEnv, manualPath }: ClaudeNeeds): AgentDriver {
  return {
    locate: async () => locateClaude({ env: await baseEnv(), manualPath: manualPath(), spawner }),
    refusePath: async (path) => refuseClaudePath({ env: await baseEnv(), manualPath: path, spawner }),
    askPayer: async (file) => askPayer({ spawner, command: { file, cwd: dataFolder, env: await baseEnv() } }),
    start: (place, launch, host) => startChild(place, launch, host, { dataFolder, spawner, log }),
    openTerminal: (place, launch) => openTerminal(place, launch, dataFolder),
    removeLeftovers: () => removeAbandonedSessionFiles(dataFolder),
    withoutStreamedText,
    transcripts: claudeTranscripts,
    secrets: claudeSecrets,
    configuration: claudeConfiguration,
  };
}
