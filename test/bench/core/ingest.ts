import path from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { DATABASE_FILE } from '../../../electron/core/app/create-core.ts';
import { ClaudeChild } from '../../../electron/core/drivers/claude/claude-child.ts';
import { splitLines } from '../../../electron/core/drivers/claude/lines.ts';
import { ratioAtMost, type Row } from '../finding.ts';
import { elapsedMs, interleave } from '../interleave.ts';
import { AS_USED, withRig } from './rig.ts';

/** What one read of a pipe gives. */
const CHUNK_BYTES = 64 * 1024;
const RECORDED_TURNS = 10;
const RECORDED_RESULTS = 2 * RECORDED_TURNS;
const PARAGRAPH = 'The export was kept for thirty days, so I corrected the page and answered the customer. '.repeat(8);

export const ingest: Row = ({ quick }) =>
  withRig(async ({ box, app, bare }) => {
    const recording = await record(box, bare);
    const child = await childOfNewAgent(app);
    // The replay stands in for this child, which must not answer in the middle of it.
    child.process.stdin.write = () => true;
    using stored = new DatabaseSync(path.join(box.dataFolder, DATABASE_FILE), { readOnly: true });
    const storedResults = () =>
      stored.prepare("SELECT count(*) AS n FROM events WHERE body ->> 'type' = 'tool-result'").get().n;

    const measuresOf = (bytes, results) => [
      async () => {
        const before = storedResults();
        const ms = await elapsedMs(() => feed(bytes, (chunk) => child.process.stdout.emit('data', chunk)));
        if (storedResults() - before !== results) throw new Error('Not every result of a call was stored.');
        app.pushes.length = 0;
        return ms;
      },
      () => elapsedMs(() => feed(bytes, splitLines({ line: JSON.parse, tooLong: console.error }).write)),
    ];
    const streams = [
      { work: 'Taking in a recorded stream', text: recording.repeat(4), results: 4 * RECORDED_RESULTS },
      { work: 'The same, ten times over', text: recording.repeat(40), results: 40 * RECORDED_RESULTS },
      {
        work: 'The first, with a 20 MB line',
        text: recording.repeat(2) + hugeLine() + recording.repeat(2),
        results: 4 * RECORDED_RESULTS + 1,
      },
    ].map(({ text, ...stream }) => ({ ...stream, bytes: Buffer.from(text) }));
    const measures = streams.flatMap(({ bytes, results }) => measuresOf(bytes, results));
    const times = await interleave({ ...measures }, { rounds: quick ? 3 : 15 });

    const [small, large, withLine] = streams.map(({ work, bytes }, index) => {
      const megabytes = bytes.length / 2 ** 20;
      const [samples, parsed] = [times[2 * index], times[2 * index + 1]].map((each) =>
        each.map((ms) => ms / megabytes),
      );
      const baseline = { name: 'Split and `JSON.parse`', samples: parsed };
      return {
        work: `${work} (${Math.round(megabytes)} MB)`,
        unit: 'ms/MB',
        samples,
        baseline,
        target: ratioAtMost(5),
      };
    });
    const linear = {
      baseline: { name: 'The smaller stream', samples: small.samples },
      target: { ...ratioAtMost(1.1), text: 'Linear: ≤ 1.1×' },
    };
    return [small, large, { ...large, ...linear }, withLine];
  });

/** Real turns of thinking, two tool calls and an answer, streamed a word at a time. */
async function record(box, bare) {
  const echo = { name: 'mcp__everything__echo', input: { message: PARAGRAPH } };
  box.model.script = ({ toolResults }) =>
    toolResults.length < 2
      ? { thinking: PARAGRAPH, toolCalls: [echo], chunkDelayMs: 0 }
      : { text: PARAGRAPH, chunkDelayMs: 0 };
  const pipe = await bare.warm();
  const lines = [];
  for (let turn = 0; turn < RECORDED_TURNS; turn++) lines.push(...(await pipe.turn('Tick.')));
  await pipe.end();
  return `${lines.join('\n')}\n`;
}

/** As after a Write over a large file, whose old content the CLI repeats. */
function hugeLine() {
  const message = { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'huge', content: 'Written.' }] };
  return `${JSON.stringify({ type: 'user', message, tool_use_result: { originalFile: 'A line of the file.\n'.repeat(1_000_000) } })}\n`;
}

async function childOfNewAgent(app) {
  const { initialize } = ClaudeChild.prototype;
  const children = [];
  ClaudeChild.prototype.initialize = function () {
    children.push(this);
    return initialize.call(this);
  };
  await (await app.start(AS_USED)).child();
  ClaudeChild.prototype.initialize = initialize;
  return children[0];
}

/** Each chunk has its own turn of the event loop, at whose end Tickwork commits. */
async function feed(bytes, write) {
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) {
    write(bytes.subarray(at, at + CHUNK_BYTES));
    await nextTurn();
  }
}
