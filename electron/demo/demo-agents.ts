import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { AgentInput } from '../../shared/agent/definition.ts';
import { type Inbox, inboxServerEntry, openInbox } from './inbox.ts';
import { SHOP_FILES } from './shop.ts';

export interface DemoFolders {
  inbox: Inbox;
  support: string;
  queue: string;
  disk: string;
  shop: string;
}

const FAQ = `# FAQ

## How do I reset my password?
Choose "Forgot password" on the sign-in page. The link is good for one hour.

## Can I export my data?
Yes: Settings, then Export. You get a zip of CSV files by email.

## Is there a mobile app?
Not yet. The site works on a phone, and can be added to the home screen.

## Open questions
`;

export function createDemoFolders(home: string): DemoFolders {
  const folders = {
    inbox: openInbox(path.join(home, 'messages')),
    support: path.join(home, 'support'),
    queue: path.join(home, 'reports'),
    disk: path.join(home, 'backups'),
    shop: path.join(home, 'shop'),
  };
  write(path.join(folders.support, 'FAQ.md'), FAQ);
  const mcpServers = { inbox: inboxServerEntry(folders.inbox) };
  write(path.join(folders.support, '.mcp.json'), `${JSON.stringify({ mcpServers }, null, 2)}\n`);
  mkdirSync(path.join(folders.queue, 'queue'), { recursive: true });
  write(path.join(folders.disk, 'backup.log'), '');
  for (const [name, text] of Object.entries(SHOP_FILES)) write(path.join(folders.shop, name), text);
  return folders;
}

/** Gated on the inbox, so that an empty one costs nothing. Sending is allowed; changing the FAQ asks. */
export function supportAgent({ support }: DemoFolders, every: string): AgentInput {
  return {
    name: 'support-inbox',
    folder: support,
    prompt: [
      'Call list_dms and read each message. Answer it from FAQ.md with send_dm.',
      'When the FAQ has no answer, say so, and add the question under "Open questions".',
    ].join('\n\n'),
    triggers: [{ every }],
    gate: { tool: 'mcp__inbox__list_dms' },
    tools: { default: 'ask', allow: ['Read', 'mcp__inbox__*'], off: ['Bash', 'WebFetch', 'WebSearch'] },
  };
}

/** Woken by files, and starts afresh for each. */
export function queueAgent({ queue }: DemoFolders): AgentInput {
  return {
    name: 'sales-reports',
    folder: queue,
    prompt: 'For each CSV file in queue/ that has no summary yet, write one with its total to summaries/.',
    triggers: [{ watch: ['queue/*.csv'] }],
    clear: 'every-tick',
    tools: { default: 'off', allow: ['Read', 'Glob', 'Write(summaries/**)'] },
  };
}

/** Has no gate, so every look reaches the model, as in a shell loop. */
export function backupAgent({ disk }: DemoFolders): AgentInput {
  return {
    name: 'backup-check',
    folder: disk,
    prompt: 'Read backup.log and say whether the latest backup succeeded.',
    triggers: [{ every: '45s' }],
  };
}

/** Its first tick goes too far, so that there is something to review and to undo. */
export function shopAgent({ shop }: Pick<DemoFolders, 'shop'>): AgentInput {
  return {
    name: 'shop-cleanup',
    folder: shop,
    prompt: 'Tidy up the code of the shop. Do not change what it does.',
    triggers: [{ every: '30m' }],
    tools: { default: 'off', allow: ['Read', 'Edit', 'Bash'] },
  };
}

function write(file: string, text: string): void {
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, text);
}
