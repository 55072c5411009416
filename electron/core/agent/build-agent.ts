import type { Agent, AgentDefinition } from '../../../shared/agent/definition.ts';
import { describeProblem, ok, type Problem } from '../../../shared/problem.ts';
import type { AgentStatus } from '../../../shared/status.ts';
import { buildChanges } from '../changes/build-changes.ts';
import { buildChecks, type Checks } from '../checks/build-checks.ts';
import { Repeats } from '../checks/repeats.ts';
import { GateStage } from '../gates/gate-stage.ts';
import { Inbox } from '../inbox/inbox.ts';
import type { Child } from '../interfaces/driver.ts';
import { Journal } from '../journal/journal.ts';
import { Merger } from '../merge/merger.ts';
import { AgentNotes } from '../notes/notes.ts';
import { ownToolHandlers } from '../own-tools/handlers.ts';
import { answerOwnTools } from '../own-tools/server.ts';
import { CallVetter } from '../permissions/call-vetter.ts';
import type { ToolCall } from '../permissions/call.ts';
import { HostVetter } from '../permissions/host-vetter.ts';
import { Requests } from '../permissions/requests.ts';
import { PromptFile } from '../prompt/prompt-file.ts';
import { TakeOver } from '../take-over/take-over.ts';
import { Triggers } from '../triggers/triggers.ts';
import { AgentFile } from '../workplace/sandbox/agent-file.ts';
import { AgentSandbox } from '../workplace/sandbox/agent-sandbox.ts';
import { AgentWorkplace } from '../workplace/workplace.ts';
import { buildScope } from './build-scope.ts';
import { AgentAccount } from './child/agent-account.ts';
import { Children } from './child/children.ts';
import { GateCalls } from './child/gate-calls.ts';
import { Launcher } from './child/launcher.ts';
import { ChildOutput } from './child/output.ts';
import { SizeWatch } from './child/size-watch.ts';
import { CurrentAgent, inputsForEdit } from './current-agent.ts';
import { refusalOf } from './lifecycle/actions.ts';
import { isAtRest, isStopping, wasInterruptedByPerson } from './lifecycle/state.ts';
import type { World } from './lifecycle/world.ts';
import { onceEach } from './once-each.ts';
import { perform, type PerformNeeds } from './perform.ts';
import { callRecords } from './recording/call-records.ts';
import { endedCalls } from './recording/ended-calls.ts';
import { recordUnseen } from './recording/record-unseen.ts';
import { Recorder } from './recording/recorder.ts';
import { withStopNotices } from './recording/stop-notices.ts';
import { Turns } from './recording/turns.ts';
import { UnseenSpending } from './recording/unseen-spending.ts';
import { Runner } from './runner.ts';
import type { AgentNeeds, RunningAgent } from './running-agent.ts';
import { agentStatus } from './status.ts';
import { checkedFiles } from './tick/checked-files.ts';
import { ControlFiles } from './tick/control-files.ts';
import { inspectSurroundings } from './tick/inspect.ts';
import { previewTick } from './tick/preview.ts';
import { Stages } from './tick/stages.ts';
import { TurnSender } from './tick/turn-sender.ts';

/** Builds one agent, and hands each piece what it needs. Pieces that need each other meet through the functions here. */
export function buildAgent(stored: Agent, needs: AgentNeeds): RunningAgent {
  const { store, driver, sources, money, spawner, dataFolder, attended, redefine, checkClock } = needs;
  const { agentId, writes } = store;
  const { configuration, withoutStreamedText } = driver;
  const current = new CurrentAgent(stored, sources);
  const { definition } = current;
  const agent = (): Agent => current.stored;
  const log = (message: string): void => needs.log(`${definition().name}: ${message}`);
  const journal = new Journal({
    agentId,
    ledger: needs.ledger,
    writes,
    publish: needs.publish,
    log,
    withoutStreamedText,
  });

  // The lifecycle, which every piece tells of its news.
  const runner: Runner = new Runner({
    store,
    journal,
    policy: () => current.policy,
    world,
    status,
    perform: (effect) => perform(effect, performers),
    checkClock,
    onWantChange: () => update(definition()),
    onSlotFreed: needs.onSlotFreed,
  });
  const { dispatch, lookAgain: onChange, isOn } = runner;
  const sessionId = (): string | null => runner.state.conversation.sessionId;
  const isInTurn = (): boolean => runner.state.turn !== null;
  const child = (): Child | null => children.current;

  // Where it works, and what may run there.
  const controlFiles = new ControlFiles();
  const sandbox = new AgentSandbox({
    agentId,
    agentFile: new AgentFile(store),
    dataFolder,
    spawner,
    probe: needs.probe,
    redefine,
    definition,
    driverSecrets: driver.secrets,
    log: (message) => journal.log(message),
  });
  const workplace = new AgentWorkplace({
    sandbox,
    store,
    journal,
    dataFolder,
    spawner,
    baseEnv: needs.baseEnv,
    definition,
    onChange,
    onMove: (cwd) => controlFiles.reset(cwd),
  });
  const { trust, guard, servers, serverFile } = buildScope({
    store,
    journal,
    dataFolder,
    spawner,
    configuration,
    attended,
    definition,
    redefine,
    environment: () => workplace.environment(),
    runner,
    childPid: () => child()?.process.pid,
  });

  // What it does, as it is recorded and vetted.
  const changes = buildChanges({
    store,
    journal,
    dataFolder,
    spawner,
    baseEnv: needs.baseEnv,
    workplace,
    takesSnapshots: () => definition().snapshots,
    hasBackgroundTasks: () => turns.backgroundTasks > 0,
    sandbox: () => definition().sandbox,
    readSecrets: () => serverFile.problems(),
    onChange,
  });
  const inbox = new Inbox({ store, journal, onChange });
  const turns: Turns = new Turns({
    journal,
    sessionId,
    untimedMs: () => runner.state.untimedMs,
    onSpend: money.spend,
    onBackground: (turn) => {
      if (turn === null && turns.own === null) afterTurn();
      changes.backgroundTurn(turn);
    },
    isPrivate: (path) => changes.isPrivate(path),
    onEvent: endedCalls((turn, call) => {
      if (turn === turns.own?.turn) stages.called(call);
    }),
  });
  const unseen = new UnseenSpending(store, driver.transcripts, (message) => journal.log(message));
  const account = new AgentAccount({ journal, money, attended, model: () => children.model });
  const whyOff = (call: ToolCall): string | null => vetter.whyOff(call);
  const recorder: Recorder = new Recorder({
    journal,
    turns,
    dispatch,
    childPhase: () => runner.state.child.phase,
    isStopping: () => isStopping(runner.state),
    whyOff,
    onTurnEnd: (fault) => sender.ended(fault),
    onUsage: (report) => account.reportUsage(report),
  });
  const requests = new Requests({
    store,
    journal,
    definition,
    redefine,
    say: (message) => dispatch({ type: 'say', message: { kind: 'message', ...message }, instead: false }),
    wasInterrupted: () => wasInterruptedByPerson(runner.state),
    checkClock,
    onChange: () => {
      needs.onRequestsChange();
      onChange();
    },
  });
  const vetter: CallVetter = new CallVetter({
    requests,
    turns: callRecords(turns, recorder),
    journal,
    workplace,
    sandbox,
    definition,
    readOnlyMcpTools: () => servers.readOnlyTools(),
    mayLoadPromptFiles: () => guard.mayLoadPromptFiles(),
    isStopping: () => isStopping(runner.state),
    onCwd: (cwd) => controlFiles.alsoIn(cwd),
    onAllowed: (tool) => servers.tools.count(tool),
  });
  const hosts = new HostVetter({
    requests,
    definition,
    runningCommand: () => recorder.activity.latestCommand(),
    entryIdOf: (callId) => turns.ofCall(callId).entry.id,
    record: (event) => recorder.receive({ type: 'event', event }),
    onAllowedOnce: (host) => sandbox.allowedOnce(host),
  });

  // What wakes it, and what happens around each turn.
  const triggers = new Triggers({
    store,
    journal,
    sources,
    definition,
    setTriggers: (triggers) => redefine({ triggers }),
    isOn,
    isStopped: () => runner.state.want === 'stopped',
    onChange,
  });
  const gateCalls = new GateCalls({ runner, child, whyOff });
  const checks: Checks = buildChecks({
    store,
    journal,
    workplace,
    files: checkedFiles(changes, store, () => definition().snapshots),
    definition,
    isAtWork: () => isInTurn() || merger.isBusy,
    runOwn: (command) => triggers.runOwn(command),
    tryGate: (draft, signal) => gate.test(draft, signal),
    record: (check) => sender.recordCheck(check),
    onDone: (summary) => {
      dispatch({ type: 'done', summary });
      inbox.add('done', summary);
    },
  });
  const repeats = new Repeats({
    journal,
    limit: () => definition().limits.repeats,
    hasBackgroundTasks: () => turns.backgroundTasks > 0,
    onStuck: (reason) => dispatch({ type: 'stuck', reason }),
  });
  const gate = new GateStage({
    store,
    gate: () => definition().gate,
    workplace: checks.gateWorkplace,
    callTool: gateCalls.callTool,
    onStart: () => triggers.gateStarted(),
    onResult: checks.gateRan,
  });
  const notes = new AgentNotes(store, journal);
  const stages: Stages = new Stages({
    stages: [changes, checks.beforeGate, gate, repeats, ...checks.stages, notes, triggers, inbox],
    journal,
    onChange,
  });
  const promptFile = new PromptFile({ journal, agent, redefine, isOn, isInTurn });
  const sizeWatch = new SizeWatch({
    child,
    limitMb: needs.recycleAtMb,
    onTooLarge: (why) => dispatch({ type: 'child-outdated', why }),
  });
  const sender: TurnSender = new TurnSender({
    journal,
    turns,
    stages,
    controlFiles,
    agent,
    sessionId,
    child,
    commit: () => writes.flush(),
    dispatch,
    onTick: () => money.addTick(Date.now()),
    onTurnEnd: () => {
      afterTurn();
      const why = sandbox.whyOutdated();
      if (why !== null) dispatch({ type: 'child-outdated', why });
      void sizeWatch.afterTurn();
      promptFile.pickUp();
    },
  });

  // Its processes.
  const ownTools = ownToolHandlers({
    agentId,
    journal,
    notes,
    events: () => triggers.queue.offered,
    taskDone: (summary) => turns.current().taskDone(summary),
    onMessage: (message) => {
      const turn = turns.current();
      turn.hasNotified = true;
      inbox.add('message', message, turn.entry);
    },
  });
  const launcher = new Launcher({
    agentId,
    driver,
    workplace,
    guard,
    servers,
    unseen,
    definition,
    conversation: () => runner.state.conversation,
    onSession: (sessionId) => {
      // A person can go on to another agent's conversation, which must keep its one writer.
      if (!needs.isSessionTaken(sessionId)) dispatch({ type: 'session', sessionId });
    },
    onMeasured: (sessionId, contextTokens) => dispatch({ type: 'measured', sessionId, contextTokens }),
  });
  const children: Children = new Children({
    journal,
    driver,
    launcher,
    servers,
    recorder,
    turns,
    unseen,
    callbacks: {
      vetCall: (call, withdrawn) => vetter.vet(call, withdrawn).then((answer) => changes.onceReady(call.tool, answer)),
      confirmCall: (call, withdrawn) => vetter.confirm(call, withdrawn),
      vetHost: (request, withdrawn) => hosts.vet(request, withdrawn),
      remarkOn: (call) => repeats.warningFor(call),
      mayReloadSettings: () => guard.mayReload(),
      serveOwnTools: (message) => answerOwnTools(message, ownTools),
    },
    newOutput: () =>
      new ChildOutput({
        agentId,
        journal,
        recorder: withStopNotices(recorder, turns, sandbox),
        isRawWatched: needs.isRawWatched,
        onReply: () => servers.modelReplies(),
        onChange,
      }),
    definition,
    dispatch,
    onAccount: (found) => account.found(found),
    onExit: () => guard.childGone(),
  });
  const takeOver = new TakeOver({
    agentId,
    journal,
    borrow: () => {
      dispatch({ type: 'take-over' });
      return runner.until((state) => state.takeOver !== 'asked');
    },
    giveBack: () => dispatch({ type: 'handed-back' }),
    open: (options, signal) => launcher.openTerminal(options, signal),
    charge: () => unseen.settle((spent) => recordUnseen(journal, spent, money.spend)),
  });

  const merger: Merger = new Merger({
    store,
    journal,
    dataFolder,
    spawner,
    baseEnv: needs.baseEnv,
    definition,
    worktree: () => workplace.worktree,
    untilIdle: async () => {
      await runner.until(
        ({ turn, finishing, isPreparing, probe }) =>
          !turn && !finishing && !isPreparing && !probe && workplace.preparing === null,
      );
      await checks.ended();
    },
    unseen: (work) => changes.unseenAndAlone(work),
    refusal: () => refusalOf(runner.state, world()),
    say: (text) => dispatch({ type: 'say', message: { kind: 'message', text }, instead: false }),
    onChange,
  });

  const performers: PerformNeeds = {
    store,
    journal,
    children,
    sender,
    stages,
    turns,
    unseen,
    controlFiles,
    inspect: () => inspectSurroundings({ workplace, controlFiles, promptFile, children, guard, sandbox, servers }),
    recheck: () => {
      void servers.retryNow();
      for (const piece of [triggers, workplace, account, checks]) piece.recheck();
    },
    dispatch,
  };
  const warnings = (): Problem[] => [...needs.warnings(), ...triggers.warnings(), ...merger.warnings()];
  const warnOnce = onceEach((warning) => journal.note('warning', warning));

  function world(): World {
    const now = Date.now();
    const serverHolds = servers.holds();
    return {
      now,
      random: Math.random(),
      policy: current.policy,
      admission: needs.admit([...serverHolds, ...triggers.holds(), ...checks.holds()], now),
      progress: recorder.progress(requests.asking() !== null),
      waitingEvent: triggers.waitingEvent(),
      stages: stages.facts(turns.own?.turn?.entry),
      needsChild: serverHolds.length > 0 || gateCalls.isInUse,
      waitsFor: workplace.preparing ?? children.waitsFor,
      toolsSettling: servers.isSettling() || merger.isBusy,
    };
  }

  /** A command in the background outlasts the turn that started it. */
  function afterTurn(): void {
    if (turns.backgroundTasks === 0) for (const piece of [sandbox, hosts]) piece.commandsEnded();
  }

  function status(): AgentStatus {
    return agentStatus(runner.state, world(), {
      current,
      requests,
      recorder,
      turns,
      triggers,
      trust,
      children,
      workplace,
      sandbox,
      account,
      money,
      inbox,
      review: changes.review,
      checks,
    });
  }

  /** It was started, paused, stopped or redefined. */
  function update(before: AgentDefinition): void {
    trust.watch(isOn());
    triggers.update(before);
    if (isOn()) warnOnce(warnings().map(describeProblem));
    promptFile.adjustWatch();
  }

  return {
    id: agentId,
    stored: agent,
    definition,
    status,
    refusal: () => refusalOf(runner.state, world()),
    warnings: () => [...warnings(), ...triggers.problems()],
    preview: () =>
      previewTick({ state: runner.state, definition: definition(), journal, stages, controlFiles, promptFile }),
    testGate: async (draft) =>
      'tool' in draft ? gateCalls.withChild(() => gate.test(draft)) : ok(await gate.test(draft)),
    redefined: (next) => {
      const before = current.replace(next);
      // First, so that no tick starts before its servers follow the new rules.
      servers.update();
      vetter.rulesChanged();
      checks.redefined(before);
      hosts.rulesChanged();
      for (const input of inputsForEdit(before, next.definition, runner.state)) dispatch(input);
      update(before);
      onChange();
    },
    windDown: async (input) => {
      // One that never ran here has nothing to wind down, and a mere reader of the database must not write to it.
      if (input.type !== 'close' || !runner.state.dormant) dispatch(input);
      await takeOver.end();
      await runner.until((state) => !isOn() && isAtRest(state));
      await runner.close([checks, merger, changes, servers, trust, triggers]);
      sandbox.close();
    },
    runner,
    journal,
    workplace,
    children,
    account,
    unseen,
    triggers,
    notes,
    promptFile,
    trust,
    servers,
    serverFile,
    requests,
    takeOver,
    changes,
    checks,
    merger,
    inbox,
  };
}
