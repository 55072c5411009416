import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import type { AgentDefinition } from '../../../../shared/agent/definition.ts';
import type { SandboxRules } from '../../../../shared/sandbox/rules.ts';
import type { Walls } from '../../../../shared/sandbox/walls.ts';
import { absolutePath, isInside, realPath } from '../../files/real-path.ts';
import type { DriverSecrets } from '../../interfaces/workplace.ts';
import { credentialStores } from './credentials.ts';
import type { OwnFolders } from './own-folders.ts';
import { repositoryOf, steeringFilesOf } from './repository.ts';

export interface WallsPlan {
  cwd: string;
  rules: SandboxRules;
  definition: Pick<AgentDefinition, 'folder' | 'promptFile' | 'envFile'>;
  env: Record<string, string>;
  /** Secrets that Tickwork inherited, and that nobody gave to this agent. */
  inheritedSecrets: string[];
  /** The variables that its env file sets. */
  namesInFile: string[];
  /** The file that it was read from. */
  agentFile: string | null;
  dataFolder: string;
  own: OwnFolders;
  driver: DriverSecrets;
}

export function buildWalls({
  cwd,
  rules,
  definition,
  env,
  inheritedSecrets,
  namesInFile,
  agentFile,
  dataFolder,
  own,
  driver,
}: WallsPlan): Walls {
  const home = env.HOME ?? homedir();
  const folder = realPath(cwd);
  const repository = repositoryOf(folder);
  const named = (path: string): string =>
    absolutePath(
      path.replace(/^~(?=$|\/)/, () => home),
      folder,
    );
  // A path in the folder is open already, and the agent could turn it into a link to anywhere.
  const opened = (paths: string[]): string[] => real(paths.map(named).filter((path) => !isInside(folder, path)));
  const write = opened(rules.write);
  const read = [...opened(rules.read), ...rules.read.map(named).filter((path) => realPath(path) === path)];
  const { promptFile, envFile } = definition;
  const envFiles = envFile === null ? [] : [absolutePath(envFile, definition.folder)];
  const withModelKey = namesInFile.some((name) => driver.variables.includes(name)) ? envFiles : [];
  const locked = [
    ...driver.steering.map((name) => join(folder, name)),
    ...(promptFile === null ? [] : [named(promptFile), absolutePath(promptFile, definition.folder)]),
    ...envFiles,
    ...(agentFile !== null && existsSync(agentFile) ? [agentFile] : []),
    ...(repository === null ? [] : steeringFilesOf(repository)),
  ];
  const hidden = real([
    ...credentialStores(home, env),
    ...driver.hidden,
    ...withModelKey,
    dataFolder,
    dirname(own.temp),
  ]);
  const forCommits = repository === null || isInside(folder, repository.commonFolder) ? [] : [repository.commonFolder];
  return {
    folder,
    writable: [...real([folder, own.cache, own.commandTemp, ...forCommits]), ...write],
    locked: outermost(real(locked)),
    hidden: hidden.filter((path) => ![folder, ...read, ...write].includes(path)),
    readable: [...new Set([...real([own.temp, ...driver.readable]), ...read, ...write])],
    hosts: rules.hosts,
    outside: rules.outside,
    withheld: [...new Set([...driver.variables, ...inheritedSecrets])],
  };
}

/** A missing path needs a placeholder, which cannot be made inside a folder that is locked already. */
function outermost(paths: string[]): string[] {
  return paths.filter((path) => !paths.some((other) => other !== path && isInside(other, path)));
}

function real(paths: string[]): string[] {
  return [...new Set(paths.map(realPath))];
}
