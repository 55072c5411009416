import type { AccountFault } from '../../../shared/account-faults.ts';
import type { EventBody, EventOf, LiveText } from '../../../shared/events.ts';
import type { Spend } from '../../../shared/ledger.ts';
import type { UsageWindow } from '../../../shared/status.ts';

/** What the child says, in Tickwork's terms. Only its driver sees the wire format. */
export type ChildMessage =
  | { type: 'event'; event: EventBody }
  /** Opens every turn. */
  | { type: 'init'; sessionId: string; cwd: string; event: EventOf<'init'> }
  | { type: 'turn-started'; uuid: string }
  /** The CLI is done with this message. Its result, if it had one, came before. */
  | { type: 'turn-closed'; uuid: string; cancelled: boolean }
  | { type: 'reply-started'; contextTokens: number }
  | { type: 'reply-ended' }
  /** `parentId` is the call that started the subagent. */
  | { type: 'subagent-replied'; parentId: string }
  | { type: 'delta'; kind: LiveText['kind']; text: string }
  | { type: 'block-ended' }
  /** A hook or a rule of the CLI's kept this call from running. It comes before the call's result, if there is one. */
  | { type: 'call-refused'; id: string; reason: string }
  | { type: 'background-tasks'; count: number; mayCallModel: boolean }
  | { type: 'usage'; report: UsageReport }
  /** The CLI is retrying a request that cannot succeed. */
  | { type: 'lasting-fault'; fault: TurnFault }
  | { type: 'line-skipped'; bytes: number; limitBytes: number }
  /** A request is on its way to the model. */
  | { type: 'requesting' }
  /** A hook that runs as a conversation starts. The CLI ends it at its own time-out. */
  | { type: 'hook'; id: string; name: string; isRunning: boolean }
  /** Any other hook. One that runs in the background may outlast its turn, and then wake the model. */
  | { type: 'turn-hook'; id: string; isRunning: boolean }
  /** A sign of life and nothing more. */
  | { type: 'heartbeat' }
  | TurnResult;

export interface TurnResult {
  type: 'result';
  /** Of the messages that it answers. None for a turn that the child started itself. */
  uuids: string[];
  fault: TurnFault | null;
  /** Since the result before, subagents included. */
  spend: Spend;
  /** The CLI's running total, which a clear resets and a resume may or may not restore. */
  total: Spend;
  contextWindowTokens: number | null;
  text: string;
  /** A local command such as `/cost` answers here and nowhere else. */
  isLocal: boolean;
  /** The name of the CLI's own command that the prompt was taken for. */
  command: string | null;
  /** It was `/clear` or `/compact`, which may ask the model, but never to do what the prompt says. */
  changesHistory: boolean;
  /** A hook ended the turn before the model had seen the results of its calls. */
  endedByHook: boolean;
  exitReason: string;
}

export interface UsageReport {
  windows: UsageWindow[];
  /** When the account refuses requests, the time at which it takes them again. */
  refusedUntil: number | null;
  /** The plan is used up, and tokens are being paid for on top of it. */
  isOnExtraUsage: boolean;
}

/** The `reasonCode` of a tick that the child reported as an error. */
export type FaultCode =
  | 'aborted'
  | AccountFault
  | 'usage-limit'
  | 'rate-limit'
  | 'api-unavailable'
  | 'prompt-too-long'
  | 'request-rejected'
  | 'forbidden'
  | 'no-model-call'
  | 'unknown-model'
  | 'error';

export interface TurnFault {
  code: FaultCode;
  message: string;
}
