import { z } from 'zod';
import type { Agent } from './agent/definition.ts';
import { exportSchema } from './api/browse.ts';
import type { MethodName } from './api/contract.ts';
import { agentParams, answering, noParams } from './api/method.ts';
import type { MachineStatus } from './machines.ts';
import type { Problem } from './problem.ts';

export interface Launch {
  /** Why the core is not open, or null. */
  problem: Problem | null;
  /** Another supervisor owns the data folder, and can be asked to give it up. */
  canTakeOver: boolean;
  isDemo: boolean;
  homeFolder: string;
}

const runChoiceSchema = z.enum(['ask', 'join', 'take-over']);
/** What to do where `tickwork run` supervises the data folder. */
export type RunChoice = z.output<typeof runChoiceSchema>;

/** What the native menu, the tray or a notification asks of the page. */
export type PageCommand =
  | { type: 'open-agent'; agentId: number; entryId: number | null }
  | { type: 'open-screen'; screen: string }
  | { type: 'new-agent' | 'import-agent' | 'export-agent' | 'duplicate-agent' };

/** What only a desktop can do. All else goes through the API that the command line shares. */
export const desktopContract = {
  /** Answers once the core has opened, or has failed to. */
  'launch.get': answering<Launch>()(noParams),
  'launch.retry': answering<Launch>()(z.strictObject({ ifRunning: runChoiceSchema })),
  /** The push `machines` keeps it current. */
  'machines.list': answering<MachineStatus[]>()(noParams),
  /** Answers what is wrong there. Without `install`, it fails with a code of `MENDED_BY_INSTALL` where that is needed. */
  'machines.add': answering<Problem[]>()(
    z.strictObject({
      name: z.string(),
      way: z.union([z.strictObject({ ssh: z.string() }), z.strictObject({ command: z.string() })]),
      install: z.boolean(),
    }),
  ),
  'machines.remove': answering<null>()(z.strictObject({ name: z.string() })),
  /** Tries those that are lost now. */
  'machines.retry': answering<null>()(noParams),
  /** Null when the person cancels. */
  'folder.pick': answering<string | null>()(z.strictObject({ startAt: z.string() })),
  /** In a second window, which shares nothing with this one. */
  'demo.open': answering<null>()(noParams),
  'dataFolder.show': answering<null>()(noParams),
  /** An agent's workplace, or a file in it. */
  'place.open': answering<null>()(
    agentParams.extend({ path: z.string().optional(), how: z.enum(['editor', 'folder']) }),
  ),
  'link.open': answering<null>()(
    z.strictObject({ url: z.url({ protocol: /^https?$/, error: 'only http and https links are opened' }) }),
  ),
  /** Both ask for a file, and answer null when the person cancels. */
  'agent.import': answering<Agent | null>()(noParams),
  'agent.export': answering<{ path: string; leftOut: string[] } | null>()(agentParams),
  /** Answers the path that was written, or null when the person cancels. */
  'timeline.save': answering<string | null>()(exportSchema.extend({ fileName: z.string().max(200) })),
  /** Whether the app starts at login. */
  'login.get': answering<boolean>()(noParams),
  'login.set': answering<boolean>()(z.strictObject({ isWanted: z.boolean() })),
  'command.take': answering<PageCommand | null>()(noParams),
  quit: answering<null>()(noParams),
};

type DesktopContract = typeof desktopContract;
export type DesktopMethod = keyof DesktopContract;
export type DesktopParams<Name extends DesktopMethod> = z.output<DesktopContract[Name]['params']>;
export type DesktopAnswer<Name extends DesktopMethod> = Exclude<DesktopContract[Name]['answer'], undefined>;

/**
 * All that the page can reach, as `window.tickwork`. Answers and pushes come as JSON: Electron copies an object into the
 * page one property at a time, which takes many times as long as parsing it.
 */
export interface Bridge {
  call: (method: MethodName, params: unknown) => Promise<string>;
  /** Pushes come in batches, for as long as the page lives. */
  onPushes: (listener: (json: string) => void) => void;
  desktop: (method: DesktopMethod, params: unknown) => Promise<string>;
  /** Calls the listener when `command.take` has something new. */
  onCommandWaiting: (listener: () => void) => void;
}
