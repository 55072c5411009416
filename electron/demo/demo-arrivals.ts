import { appendFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { SECOND_MS } from '../../shared/duration.ts';
import type { DemoFolders } from './demo-agents.ts';
import type { DirectMessage, Inbox } from './inbox.ts';

const QUESTIONS = [
  'I forgot my password. How do I reset it?',
  'Can I export all my data before the audit?',
  'Do you have a mobile app?',
  // The FAQ has no answer to this one.
  'Do you offer a discount for schools?',
  'The password link from yesterday no longer works.',
  'Which format does the export use?',
];

// Slower than the agents' ticks, so that the quiet ones show too.
const MESSAGE_EVERY_MS = 17 * SECOND_MS;
const REPORT_EVERY_MS = 40 * SECOND_MS;
const BACKUP_EVERY_MS = 60 * SECOND_MS;
const FIRST_REPORT_MS = 6 * SECOND_MS;
const BACKUPS_PER_FAILURE = 4;

/** Made-up messages, sales files and backups keep arriving until the returned function is called. */
export function startArrivals(folders: DemoFolders): () => void {
  const stops = [
    repeat(0, MESSAGE_EVERY_MS, () => receiveNextMessage(folders.inbox)),
    repeat(FIRST_REPORT_MS, REPORT_EVERY_MS, (count) => dropSalesFile(folders.queue, count)),
    repeat(0, BACKUP_EVERY_MS, (count) => logBackup(folders.disk, count)),
  ];
  return () => {
    for (const stop of stops) stop();
  };
}

export function receiveNextMessage(inbox: Inbox): DirectMessage {
  const count = inbox.received().length;
  return inbox.receive(`customer-${101 + count}`, QUESTIONS[count % QUESTIONS.length] ?? '');
}

function dropSalesFile(folder: string, count: number): void {
  const rows = ['north', 'south', 'west'].map((region) => `${region},${100 + Math.floor(Math.random() * 900)}\n`);
  writeFileSync(path.join(folder, 'queue', `sales-${count}.csv`), ['region,amount\n', ...rows].join(''));
}

function logBackup(folder: string, count: number): void {
  const result = count % BACKUPS_PER_FAILURE === 0 ? 'FAILED: the target disk is not mounted' : 'ok';
  appendFileSync(path.join(folder, 'backup.log'), `${new Date().toISOString()} backup ${count} ${result}\n`);
}

function repeat(firstMs: number, everyMs: number, arrive: (count: number) => unknown): () => void {
  let count = 0;
  let timer = setTimeout(function next() {
    arrive(++count);
    timer = setTimeout(next, everyMs);
  }, firstMs);
  return () => clearTimeout(timer);
}
