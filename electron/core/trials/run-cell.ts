import { join } from 'node:path';
import type { AgentDefinition } from '../../../shared/agent/definition.ts';
import type { TrialPrompt } from '../../../shared/api/trials.ts';
import { listedBriefly } from '../../../shared/change-words.ts';
import type { EventBody } from '../../../shared/events.ts';
import type { Spend, Verdict } from '../../../shared/ledger.ts';
import { ok } from '../../../shared/problem.ts';
import { builtInsToOffer } from '../../../shared/scope/built-in-tools.ts';
import type { ListedTool } from '../../../shared/scope/overview.ts';
import { isWhollyOff } from '../../../shared/scope/rule-precedence.ts';
import { shortToolName } from '../../../shared/short-tool-name.ts';
import { contextOf } from '../../../shared/tick-text.ts';
import { OpenTurn } from '../agent/recording/open-turn.ts';
import { ControlFiles } from '../agent/tick/control-files.ts';
import { scriptsOf } from '../checks/changed-tests.ts';
import type { AgentDriver, Excerpt, ToolDefinition } from '../interfaces/driver.ts';
import type { Journal } from '../journal/journal.ts';
import { ownToolHandlers } from '../own-tools/handlers.ts';
import { answerOwnTools } from '../own-tools/server.ts';
import { caveatsOfCall } from './caveats.ts';
import type { Cell } from './cell.ts';
import type { PastTick } from './past-ticks.ts';
import { RecordedCalls } from './recorded-calls.ts';
import type { Scratch } from './scratch.ts';
import { StandIns } from './stand-ins.ts';
import { TrialCalls } from './trial-calls.ts';
import { checkRun } from './trial-check.ts';
import { trialBriefing } from './trial-text.ts';
import { TrialTurn } from './trial-turn.ts';

/** What is the same for every run of a trial. */
export interface Setting {
  definition: AgentDefinition;
  program: string;
  notes: string;
  /** By server. */
  knownTools: Map<string, ListedTool[]>;
  /** As the agent's other conversations were shown them. */
  shownTools: ToolDefinition[];
  driver: Pick<AgentDriver, 'start' | 'transcripts'>;
  journal: Pick<Journal, 'shown'>;
  onSpend: (spend: Spend) => void;
  /** Its reason is the verdict. */
  stopped: AbortSignal;
}

export interface Run extends TrialPrompt {
  tick: PastTick;
  /** The tick's own. */
  events: EventBody[];
  cell: Cell;
  /** Makes the folder as it was. The caller removes every copy. */
  openScratch: () => Promise<Scratch>;
}

/** Runs one prompt on one past tick: the copy, the turn, the diff and the check. */
export async function runCell(run: Run, setting: Setting): Promise<Verdict> {
  const { tick, cell, openScratch } = run;
  const { definition, journal, stopped } = setting;
  const { check } = definition;
  cell.update({ state: 'running', doing: 'Copying the folder' });
  const scratch = await openScratch();
  const { place, paths, missing } = scratch;
  if (missing.length > 0)
    cell.append({ type: 'notice', text: `Ignored by git, and so not in the copy: ${listedBriefly(missing)}` });
  const mask = (text: string): string => journal.shown(paths.toReal(text));
  const findChanges = await scratch.snapshots.follow(place.cwd);
  const scriptsBefore = scriptsOf(check?.command ?? '', place.cwd);

  const verdict = await takeTurn(run, scratch, setting);
  place.tidy();
  const found = await findChanges(mask);
  cell.keepChanges(found);
  // A pass would speak for a prompt that was never sent.
  if (check === null || stopped.aborted || !cell.hasBegun) return verdict;
  return checkRun(verdict, {
    check,
    place: movedPlace(scratch),
    freshPlace: async () => movedPlace(await openScratch()),
    recordedBefore: tick.entry.check?.before ?? 'not-run',
    scriptsBefore,
    files: found.changes.files,
    cell,
    mask,
    signal: stopped,
  });
}

async function takeTurn(run: Run, scratch: Scratch, setting: Setting): Promise<Verdict> {
  const { tick, events, cell, model } = run;
  const { definition, program, knownTools, driver, journal, onSpend, stopped } = setting;
  const { place, paths, root, folder, missing } = scratch;
  const { agentId } = tick.entry;
  const { resume, tools: definitions } = await excerptOf(tick, scratch, driver.transcripts);
  const turn = new OpenTurn(tick.entry);
  const record = new RecordedCalls(events, (input) => journal.shown({ input: paths.toReal(input) }).input);
  const readOnly = [...knownTools.values()].flat().filter(({ hint }) => hint === 'read-only');
  const context = {
    definition,
    folder,
    walls: place.walls,
    hasSandbox: place.sandbox !== null,
    paths,
    record,
    readOnlyMcpTools: new Set(readOnly.map(({ name }) => name)),
  };
  const ownTools = ownToolHandlers({
    agentId,
    journal: { announce: () => undefined, shown: (value) => value },
    notes: { save: ok },
    events: () => paths.toCopy(tick.sent?.events ?? []),
    taskDone: (summary) => turn.taskDone(summary),
    onMessage: () => (turn.hasNotified = true),
  });
  const launch = {
    agentId,
    program,
    resume,
    fork: resume !== null,
    model,
    fallbackModel: null,
    hasManagedServers: false,
    frozenSettings: null,
    builtIns: builtInsToOffer(definition.tools),
    trialFolder: root,
  };
  const controlFiles = new ControlFiles();
  controlFiles.reset(place.cwd);
  const isAnew = resume === null && !tick.sent?.isOpening;
  const opening = isAnew ? { openingPrompt: definition.openingPrompt, notes: setting.notes } : null;

  for (const event of events)
    if (event.type === 'message') cell.append({ type: 'message', from: event.from, text: event.text });
  return new TrialTurn({
    start: (host) => driver.start(place, launch, host),
    turn,
    cell,
    calls: new TrialCalls({ context, record, turn, cell, beforeCommand: place.beforeCommand }),
    standIns: new StandIns({
      known: knownTools,
      definitions: [...definitions, ...setting.shownTools],
      onGuess: (tool) =>
        cell.addCaveat(`No tick has used ${shortToolName(tool)}, so the model had to guess its parameters`),
      record,
      paths,
      isOff: (tool) => isWhollyOff(definition.tools, tool),
    }),
    paths,
    serveOwnTools: (message) => answerOwnTools(message, ownTools),
    takeDidWork: () => controlFiles.takeDidWork(),
    caveatsOf: (call, result) => caveatsOfCall(call, result, { sandbox: place.sandbox, missing }),
    limits: definition.limits,
    onSpend,
    stopped,
  }).take(paths.toCopy({ text: run.prompt, context: contextOf(trialBriefing(tick.briefing, events, opening)) }));
}

async function excerptOf(
  { transcript, sent, entry }: PastTick,
  { root, paths }: Scratch,
  transcripts: AgentDriver['transcripts'],
): Promise<Excerpt> {
  if (transcript === null) return { resume: null, tools: [] };
  const cut = { uuid: sent?.uuid ?? null, at: entry.startedAt, rewrite: paths.toCopy };
  return transcripts.excerpt(transcript, join(root, 'conversation'), cut);
}

function movedPlace({ place, paths }: Scratch): Scratch['place'] {
  return { ...place, runCommand: (line, options) => place.runCommand(paths.toCopy(line), options) };
}
