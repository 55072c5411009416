import { homedir, userInfo } from 'node:os';
import path from 'node:path';

export interface Service {
  words: string[];
  env: Record<string, string>;
}

/** What keeps a program up on one kind of system. Each step is a command. */
export interface Manager {
  file: string;
  describe: (service: Service) => string;
  /** Fails where nothing was installed. */
  stop: string[];
  start: string[][];
  /** After the file is gone. */
  forget: string[][];
  /** Without it, the service ends at logout and waits for a login after a reboot. Null where that cannot be had. */
  linger: string[] | null;
}

const UNIT = 'tickwork.service';
const LABEL = 'dev.tickwork.supervisor';
/** Time to end the children and record their ticks. */
const STOP_SECONDS = 60;

export function managerOf(platform: NodeJS.Platform, env: NodeJS.ProcessEnv): Manager | null {
  if (platform === 'linux') return systemd(env);
  return platform === 'darwin' ? launchd() : null;
}

function systemd(env: NodeJS.ProcessEnv): Manager {
  const systemctl = (...args: string[]): string[] => ['systemctl', '--user', ...args];
  return {
    file: path.join(env.XDG_CONFIG_HOME || path.join(homedir(), '.config'), 'systemd', 'user', UNIT),
    describe: unitFile,
    stop: systemctl('disable', '--now', UNIT),
    start: [systemctl('daemon-reload'), systemctl('enable', '--now', UNIT)],
    forget: [systemctl('daemon-reload')],
    linger: ['loginctl', '--no-ask-password', 'enable-linger', userInfo().username],
  };
}

function unitFile({ words, env }: Service): string {
  const quote = (word: string): string => JSON.stringify(word).replaceAll('%', '%%');
  return `[Unit]
Description=Tickwork, the supervisor of your agents
StartLimitIntervalSec=0

[Service]
ExecStart=${words.map((word) => quote(word).replaceAll('$', '$$$$')).join(' ')}
Environment=${Object.entries(env)
    .map(([name, value]) => quote(`${name}=${value}`))
    .join(' ')}
Restart=always
RestartSec=5
# The supervisor ends its own children, and an agent that runs out of memory does not take the others with it.
KillMode=mixed
OOMPolicy=continue
TimeoutStopSec=${String(STOP_SECONDS)}
# Its history is in the data folder.
StandardOutput=null
StandardError=journal

[Install]
WantedBy=default.target
`;
}

function launchd(): Manager {
  const file = path.join(homedir(), 'Library', 'LaunchAgents', `${LABEL}.plist`);
  // The login keychain, which holds the account, is open only in this domain.
  const domain = `gui/${String(userInfo().uid)}`;
  return {
    file,
    describe: propertyList,
    stop: ['launchctl', 'bootout', `${domain}/${LABEL}`],
    start: [['launchctl', 'bootstrap', domain, file]],
    forget: [],
    linger: null,
  };
}

function propertyList({ words, env }: Service): string {
  const text = (value: string): string => `<string>${value.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</string>`;
  const variables = Object.entries(env).map(([name, value]) => `<key>${name}</key>${text(value)}`);
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key>${text(LABEL)}
  <key>ProgramArguments</key><array>${words.map(text).join('')}</array>
  <key>EnvironmentVariables</key><dict>${variables.join('')}</dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><true/>
  <key>ExitTimeOut</key><integer>${String(STOP_SECONDS)}</integer>
</dict>
</plist>
`;
}
