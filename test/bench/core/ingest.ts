import { setImmediate as nextTurn } from 'node:timers/promises';
import { ClaudeChild } from '../../../electron/core/claude/claude-child.ts';
import { splitLines } from '../../../electron/core/claude/lines.ts';
import { ratioAtMost, type Row } from '../finding.ts';
import { elapsedMs, interleave } from '../interleave.ts';
import { NO_LIMITS, withRig } from './rig.ts';

/** What one read of a pipe gives. */
const CHUNK_BYTES = 64 * 1024;
const RECORDED_TURNS = 10;
const PARAGRAPH = 'The export was kept for thirty days, so I corrected the page and answered the customer. '.repeat(8);

export const ingest: Row = ({ quick }) =>
  withRig(async ({ box, app, bare }) => {
    const recording = await record(box, bare);
    const child = await childOfNewAgent(app);
    // The replay stands in for this child, which must not answer in the middle of it.
    child.process.stdin.write = () => true;
    const lastEntryId = async () => (await app.call('timeline.page', { agentId: 1, limit: 1 })).items[0].entry.id;

    const measuresOf = (bytes, turns) => [
      async () => {
        const before = await lastEntryId();
        const ms = await elapsedMs(() => feed(bytes, (chunk) => child.process.stdout.emit('data', chunk)));
        if ((await lastEntryId()) - before !== turns) throw new Error('Not every turn was stored.');
        app.pushes.length = 0;
        return ms;
      },
      () => elapsedMs(() => feed(bytes, splitLines({ line: JSON.parse, tooLong: console.error }).write)),
    ];
    const small = Buffer.from(recording.repeat(4));
    const large = Buffer.from(recording.repeat(20) + hugeLine() + recording.repeat(20));
    const [[smallIn, smallParsed], [largeIn, largeParsed]] = [
      measuresOf(small, 4 * RECORDED_TURNS),
      measuresOf(large, 40 * RECORDED_TURNS),
    ];
    const samples = await interleave({ smallIn, smallParsed, largeIn, largeParsed }, { rounds: quick ? 3 : 9 });

    const perMegabyte = (times, bytes) => times.map((ms) => ms / (bytes.length / 2 ** 20));
    const name = 'Split and `JSON.parse`';
    const row = (work, bytes, times, baseline, target) => ({
      work,
      unit: 'ms/MB',
      samples: perMegabyte(times, bytes),
      baseline,
      target,
    });
    const size = (bytes) => `${Math.round(bytes.length / 2 ** 20)} MB`;
    const largeWork = `The same, ten times over and with a 20 MB line (${size(large)})`;
    return [
      row(
        `Taking in a recorded stream (${size(small)})`,
        small,
        samples.smallIn,
        { name, samples: perMegabyte(samples.smallParsed, small) },
        ratioAtMost(5),
      ),
      row(
        largeWork,
        large,
        samples.largeIn,
        { name, samples: perMegabyte(samples.largeParsed, large) },
        ratioAtMost(5),
      ),
      row(
        largeWork,
        large,
        samples.largeIn,
        { name: 'The smaller stream', samples: perMegabyte(samples.smallIn, small) },
        { ...ratioAtMost(1.1), text: 'Linear: ≤ 1.1×' },
      ),
    ];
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
  await (await app.start(NO_LIMITS)).child();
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
