import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isThisMachine } from '../../../../shared/sandbox/hosts.ts';
import type { Walls } from '../../../../shared/sandbox/walls.ts';
import { PLACEHOLDER_NAMES } from '../../files/placeholder.ts';
import { quote } from '../../process/quote.ts';
import type { OwnFolders } from './own-folders.ts';
import { repositoryOf } from './repository.ts';

/** Each package manager's cache, by the variable that moves it. Those that follow XDG_CACHE_HOME need none on Linux. */
const CACHES = {
  XDG_CACHE_HOME: 'xdg',
  npm_config_cache: 'npm',
  YARN_CACHE_FOLDER: 'yarn',
  YARN_GLOBAL_FOLDER: 'yarn-berry',
  BUN_INSTALL_CACHE_DIR: 'bun',
  PIP_CACHE_DIR: 'pip',
  UV_CACHE_DIR: 'uv',
  GOCACHE: 'go-build',
  GOPATH: 'go',
};

/**
 * One line of shell that comes before each confined command. It is not the child's environment: MCP servers and hooks
 * run unconfined, and must load nothing from a cache that the agent can write.
 */
export function preparePreamble({ folder, hosts }: Walls, own: OwnFolders): string {
  const variables = {
    ...Object.fromEntries(Object.entries(CACHES).map(([name, part]) => [name, join(own.cache, part)])),
    TMPDIR: own.commandTemp,
    // Or any `npm test` would ask for the registry.
    npm_config_update_notifier: 'false',
    PIP_DISABLE_PIP_VERSION_CHECK: '1',
    // Inside, this machine's name leads to the command's own network, and only the proxy leads out.
    ...(hosts.some(isThisMachine) && { NO_PROXY: '', no_proxy: '' }),
  };
  const exports = Object.entries(variables).map(([name, value]) => `${name}=${quote(value)}`);
  if (repositoryOf(folder) === null) {
    // For a repository that a command makes, and in which nothing can hide the placeholders beforehand.
    const file = join(own.temp, 'placeholders');
    writeFileSync(file, PLACEHOLDER_NAMES.map((name) => `/${name}\n`).join(''));
    exports.push(
      `GIT_CONFIG_PARAMETERS="\${GIT_CONFIG_PARAMETERS:+$GIT_CONFIG_PARAMETERS }"${quote(quote(`core.excludesFile=${file}`))}`,
    );
  }
  return `export ${exports.join(' ')};`;
}
