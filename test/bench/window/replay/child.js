// Stands in for `claude` by replaying a recording of it (record.ts), with new ids and the words numbered on.
import { randomUUID } from 'node:crypto';
import { appendFileSync, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as delay } from 'node:timers/promises';

/** Twenty children then write 2,000 deltas a second. */
const DELTA_GAP_MS = 10;
const NUMBERED_WORD = /(?<=\b|\\n)w(\d+)\b/g;
const RECORDED_ID = /(toolu|msg)_[0-9a-f]{8}/g;

const [file, ...args] = process.argv.slice(2);
const { version, stdin, stdout } = JSON.parse(readFileSync(file, 'utf8'));
const sessionId = args.includes('--resume') ? args[args.indexOf('--resume') + 1] : randomUUID();
const awaited = new Map();
let wordsWritten = 0;

if (args[0] === '--version') process.stdout.write(version);
else createInterface({ input: process.stdin }).on('line', (line) => void receive(JSON.parse(line)));

async function receive(message) {
  if (message.type === 'user') await replayTurn(message);
  else if (message.type === 'control_request') await answer(message);
  else if (message.type === 'control_response') awaited.get(message.response.request_id)?.();
}

async function answer({ request_id, request: { subtype } }) {
  const asked = stdin.find(({ request }) => request?.subtype === subtype);
  if (asked === undefined) throw new Error(`The recording has no answer to ${subtype}.`);
  if (subtype === 'mcp_set_servers') {
    for (const line of stdout.filter(isForOwnServer)) await ask(line);
  }
  const { response } = stdout.find(({ response }) => response?.request_id === asked.request_id);
  write(JSON.stringify({ type: 'control_response', response: { ...response, request_id } }));
}

async function replayTurn({ uuid, message }) {
  const recorded = stdin.find((line) => line.type === 'user' && line.message.content === message.content);
  const lines = stdout
    .slice(
      stdout.findIndex((line) => line.command_uuid === recorded.uuid),
      stdout.findLastIndex((line) => line.command_uuid === recorded.uuid) + 1,
    )
    .filter((line) => line.type !== 'control_response' && !isForOwnServer(line));
  const idStart = uuid.slice(0, 8);
  const renew = (line) =>
    JSON.stringify('session_id' in line ? { ...line, session_id: sessionId } : line)
      .replaceAll(recorded.uuid, uuid)
      .replace(RECORDED_ID, `$1_${idStart}`)
      .replace(NUMBERED_WORD, (_, number) => `w${wordsWritten + Number(number)}`);

  const startedAtMs = performance.now();
  const writtenAtMs = [];
  for (const line of lines) {
    if (line.type === 'control_request') {
      await ask(JSON.parse(renew(line)));
      continue;
    }
    if (line.event?.delta?.text?.match(NUMBERED_WORD)) {
      const earlyMs = startedAtMs + writtenAtMs.length * DELTA_GAP_MS - performance.now();
      if (earlyMs > 0) await delay(earlyMs);
      writtenAtMs.push(performance.timeOrigin + performance.now());
    }
    if (line.type === 'result' && writtenAtMs.length > 0) appendFileSync('written-at', `${writtenAtMs.join('\n')}\n`);
    write(renew(line));
  }
  wordsWritten += writtenAtMs.length;
}

function isForOwnServer({ request }) {
  return request?.subtype === 'mcp_message';
}

function ask(line) {
  const id = randomUUID();
  write(JSON.stringify({ ...line, request_id: id }));
  return new Promise((resolve) => awaited.set(id, resolve)).finally(() => awaited.delete(id));
}

function write(json) {
  process.stdout.write(`${json}\n`);
}
