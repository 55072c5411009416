import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

export interface DirectMessage {
  id: string;
  from: string;
  text: string;
}

export interface SentReply {
  /** The message that this answers. */
  id: string;
  text: string;
}

/** Direct messages kept in a folder, so that one process can drop them in while the MCP server serves them. */
export interface Inbox {
  folder: string;
  receive: (from: string, text: string) => DirectMessage;
  unanswered: () => DirectMessage[];
  received: () => DirectMessage[];
  send: (reply: SentReply) => void;
  sent: () => SentReply[];
  noteServerStart: () => void;
  /** The process of each server that was started on this folder, oldest first. */
  serverPids: () => number[];
}

export function openInbox(folder: string): Inbox {
  mkdirSync(folder, { recursive: true });
  const received = journal<DirectMessage>(path.join(folder, 'received.jsonl'));
  const sent = journal<SentReply>(path.join(folder, 'sent.jsonl'));
  const servers = journal<number>(path.join(folder, 'servers.jsonl'));
  return {
    folder,
    receive: (from, text) => {
      const message = { id: `dm-${String(received.read().length + 1)}`, from, text };
      received.append(message);
      return message;
    },
    unanswered: () => {
      const answered = new Set(sent.read().map(({ id }) => id));
      return received.read().filter(({ id }) => !answered.has(id));
    },
    received: received.read,
    send: sent.append,
    sent: sent.read,
    noteServerStart: () => {
      servers.append(process.pid);
    },
    serverPids: servers.read,
  };
}

/** The `.mcp.json` entry that serves `inbox`. `electron` is an Electron executable, which runs the server as Node. */
export function inboxServerEntry(
  inbox: Inbox,
  electron = process.execPath,
): { command: string; args: string[]; env: Record<string, string> } {
  // A .ts file beside the source, a .js file beside the bundle.
  const server = path.join(import.meta.dirname, `inbox-server${path.extname(import.meta.filename)}`);
  return { command: electron, args: [server, inbox.folder], env: { ELECTRON_RUN_AS_NODE: '1' } };
}

function journal<Entry>(file: string): { read: () => Entry[]; append: (entry: Entry) => void } {
  return {
    read: () => {
      // What follows the last newline is nothing, or a line that another process is still writing.
      const lines = existsSync(file) ? readFileSync(file, 'utf8').split('\n').slice(0, -1) : [];
      return lines.map((line) => JSON.parse(line) as Entry);
    },
    append: (entry) => {
      appendFileSync(file, `${JSON.stringify(entry)}\n`);
    },
  };
}
