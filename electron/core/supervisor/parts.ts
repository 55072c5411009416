import type { AgentContext } from './agent-context.ts';
import { ChildKeeper } from './child-keeper.ts';
import { ControlFiles } from './control-files.ts';
import type { FleetParts } from './fleet-parts.ts';
import { MemoryWatch } from './memory-watch.ts';
import { PromptFile } from './prompt-file.ts';
import { RawRing } from './recording/raw-ring.ts';
import { Recorder } from './recording/recorder.ts';
import { Turns } from './recording/turns.ts';
import { UnseenSpending } from './recording/unseen-spending.ts';
import { TakeOver } from './take-over/take-over.ts';
import { Tooling } from './tooling/tooling.ts';
import { TurnSender } from './turn-sender.ts';
import { Waking } from './waking/waking.ts';
import { WorkplaceFinder } from './workplace.ts';

/** The parts of one agent that act on the world. They may use each other, though not in their constructors. */
export class Parts {
  readonly controlFiles = new ControlFiles();
  readonly raw: RawRing;
  readonly turns: Turns;
  readonly unseen: UnseenSpending;
  readonly recorder: Recorder;
  readonly sender: TurnSender;
  readonly workplace: WorkplaceFinder;
  readonly keeper: ChildKeeper;
  readonly memory: MemoryWatch;
  readonly promptFile: PromptFile;
  readonly takeOver: TakeOver;
  readonly tooling: Tooling;
  readonly waking: Waking;
  readonly #fleet: FleetParts;

  constructor(context: AgentContext, fleet: FleetParts) {
    this.#fleet = fleet;
    this.raw = new RawRing(context.secrets);
    this.turns = new Turns(context, (usd, at) => {
      fleet.spend(context.agentId, usd, at);
    });
    this.unseen = new UnseenSpending(context.agentId, context.database, context.writes, context.log);
    this.recorder = new Recorder(context, this.turns, {
      turnEnded: (fault) => {
        this.sender.ended(fault);
      },
      whyOff: (call) => this.tooling.whyOff(call),
      usage: (report) => {
        if (this.keeper.account) fleet.accounts.report(this.keeper.account.key, this.keeper.model, report);
      },
    });
    this.sender = new TurnSender(context, this, fleet.spending);
    this.workplace = new WorkplaceFinder(context, this);
    this.keeper = new ChildKeeper(context, this);
    this.memory = new MemoryWatch(context, this);
    this.promptFile = new PromptFile(context);
    this.takeOver = new TakeOver(context, this, fleet);
    this.tooling = new Tooling(context, this, fleet.tooling);
    this.waking = new Waking(context, this, fleet.waking);
  }

  recheckHolds(): void {
    this.tooling.recheck();
    this.waking.recheck();
    // A refused request costs nothing, so trying is the way to learn whether the limit still stands.
    if (this.keeper.account) this.#fleet.accounts.forgetRefusals(this.keeper.account.key, this.keeper.model);
  }
}
