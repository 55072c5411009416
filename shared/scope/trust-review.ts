import type { Hunk } from '../events.ts';

/** One thing in a folder that runs a command or sets the environment. Secrets are masked. */
export interface TrustItem {
  /** Relative to the folder: `.mcp.json`, `.claude/settings.json`. */
  file: string;
  kind: 'server' | 'hook' | 'variable' | 'setting' | 'file';
  /** The server's, the hook's event's, the variable's, the setting's or the file's. */
  name: string;
  /** What it runs or sets. */
  detail: string;
}

export interface TrustReview {
  folder: string;
  /** The agent has never started, so this is all that will run and not a change. */
  isFirst: boolean;
  /** A sentence, such as `.mcp.json changed outside Tickwork and adds the server browser.` */
  summary: string;
  items: TrustItem[];
  /** What a yes does to the agent's rules, in sentences: those that follow a renamed server, and those left without one. */
  ruleChanges: { text: string; isLoss: boolean }[];
  /** From the version in use to the one on disk, with secrets masked. */
  diffs: { file: string; hunks: Hunk[] }[];
  /** Pass it to `trust.accept`, so that only what was seen is accepted. */
  token: string;
}
