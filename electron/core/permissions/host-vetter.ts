import type { AgentDefinition } from '../../../shared/agent/definition.ts';
import type { EventOf } from '../../../shared/events.ts';
import { isHostPattern, isThisMachine, listsHost, PACKAGE_HOSTS } from '../../../shared/sandbox/hosts.ts';
import { rulesOf } from '../../../shared/sandbox/rules.ts';
import { hostStop, stopNotice } from '../../../shared/sandbox/walls.ts';
import type { CallAnswer, HostRequest } from '../interfaces/calls.ts';
import type { Decision } from './call.ts';
import type { Requests } from './requests.ts';

/** What a request for a host is called where a tool's name would stand. */
const NETWORK = 'Network';

export interface HostVetterNeeds {
  requests: Pick<Requests, 'ask' | 'settleHosts'>;
  definition: () => Pick<AgentDefinition, 'sandbox'>;
  /** The latest command that has not returned. One in the background has. */
  runningCommand: () => EventOf<'tool-call'> | undefined;
  entryIdOf: (callId: string) => number;
  record: (event: EventOf<'notice'>) => void;
  onAllowedOnce: (host: string) => void;
}

/** Answers when a confined command wants a host that is not listed. No rule under `tools` has a say. */
export class HostVetter {
  readonly #needs: HostVetterNeeds;
  #commands = new AbortController();

  constructor(needs: HostVetterNeeds) {
    this.#needs = needs;
  }

  async vet({ id, host, contested }: HostRequest, withdrawn: AbortSignal): Promise<CallAnswer> {
    const { requests, runningCommand, entryIdOf, record, onAllowedOnce } = this.#needs;
    if (this.#isListed(host)) return { allow: true };
    const running = runningCommand();
    const call = { id: running?.id ?? id, tool: NETWORK, input: { host }, cwd: null, contested };
    const command = typeof running?.input.command === 'string' ? running.input.command : null;
    const preset = PACKAGE_HOSTS.includes(host) ? PACKAGE_HOSTS : null;
    const answer = await requests.ask(
      {
        call,
        decision: asking(host),
        prompt: null,
        elsewhere: null,
        entryId: entryIdOf(call.id),
        host: { name: host, command, preset },
      },
      AbortSignal.any([withdrawn, this.#commands.signal]),
    );
    if (answer.type === 'allow') {
      record({
        type: 'notice',
        text: `You allowed commands to reach ${host}${answer.always ? ' from now on' : ' in this tick'}.`,
        allowedHost: host,
      });
      if (!answer.always) onAllowedOnce(host);
    }
    if (answer.type === 'allow' || answer.type === 'ruled') return { allow: true };
    if (answer.type !== 'withdrawn') record(stopNotice(hostStop(host), running?.id ?? null));
    return { allow: false, reason: `The user has not allowed ${host}.` };
  }

  /** The child does not take back the request of a command that has ended. */
  commandsEnded(): void {
    this.#commands.abort();
    this.#commands = new AbortController();
  }

  /** A host that has been listed meanwhile needs no answer. */
  rulesChanged(): void {
    this.#needs.requests.settleHosts((host) => this.#isListed(host));
  }

  #isListed(host: string): boolean {
    return listsHost(rulesOf(this.#needs.definition().sandbox)?.hosts ?? [], host);
  }
}

function asking(host: string): Decision {
  const warning = isThisMachine(host) ? ' That is this machine, and a yes opens all of its ports.' : '';
  const why = `This command wants to reach ${host}.${warning}`;
  return { verdict: 'ask', why, readOnly: true, alwaysRules: isHostPattern(host) ? [host] : [] };
}
