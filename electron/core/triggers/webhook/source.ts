import { z } from 'zod';
import type { Agent, AgentDefinition } from '../../../../shared/agent/definition.ts';
import type { Webhook } from '../../../../shared/api/triggers.ts';
import { describeProblem, fail, ok, type Problem, type Result } from '../../../../shared/problem.ts';
import type { TriggerHost, TriggerListener, TriggerSource } from '../../interfaces/trigger-source.ts';
import { commitNow, type Store } from '../../store/agent-store.ts';
import { readAgentValue, writeAgentValue } from '../../store/agent-values.ts';
import { rememberDelivery, wasDelivered } from '../../store/deliveries.ts';
import { readDocument, writeDocument } from '../../store/documents.ts';
import { describeWebhook, findFreePort, newWebhookToken } from './address.ts';
import type { Delivery } from './delivery.ts';
import { serveWebhooks, type WebhookServer } from './server.ts';

/** Another port would break every sender's URL, so a taken one is waited for. */
const RETRY_MS = 3000;
const keptSchema = z.object({ port: z.int().nullable().default(null) });

/** The one webhook server, which listens only while some agent asks for it. */
export class WebhookSource implements TriggerSource {
  readonly kind = 'webhook';
  readonly #store: Store;
  readonly #chosenPort: () => number | null;
  readonly #hosts = new Map<number, TriggerHost>();
  #problem: Problem | null = null;
  #listening: { port: number; server: WebhookServer } | null = null;
  #settled: Promise<unknown> = Promise.resolve();
  #retry: NodeJS.Timeout | undefined;
  #mayListen = false;

  constructor(store: Store, chosenPort: () => number | null) {
    this.#store = store;
    this.#chosenPort = chosenPort;
  }

  listen(host: TriggerHost): TriggerListener {
    this.#hosts.set(host.store.agentId, host);
    void this.sync();
    return {
      update: () => void this.sync(),
      close: () => {
        this.#hosts.delete(host.store.agentId);
        return this.sync();
      },
    };
  }

  awaited(definition: AgentDefinition): string | null {
    return hasWebhook(definition) ? 'Waiting for its webhook' : null;
  }

  /** For the owner of the data folder only. */
  open(): void {
    this.#mayListen = true;
    void this.sync();
  }

  /** After a change to the agents or the settings. */
  sync(): Promise<void> {
    return this.#inTurn(() => this.#listenAsWanted());
  }

  async describe(agent: Agent, { rotate }: { rotate: boolean }): Promise<Result<Webhook>> {
    if (!hasWebhook(agent.definition)) {
      const remedy = 'Add { "webhook": true } to its triggers.';
      return fail('no-webhook', `The agent "${agent.definition.name}" has no webhook.`, remedy);
    }
    await this.sync();
    const port = await this.#inTurn(() => this.#port());
    if (!port.ok) return port;
    const { database } = this.#store;
    const token = commitNow(this.#store, () => {
      const value = (rotate ? null : readAgentValue(database, agent.id, 'webhookToken')) ?? newWebhookToken();
      writeAgentValue(database, agent.id, 'webhookToken', value);
      return value;
    });
    if (!token.ok) return token;
    if (rotate) this.#hosts.get(agent.id)?.journal.publish({ type: 'triggers', agentId: agent.id });
    return ok({ ...describeWebhook(port.value, agent.id, token.value), problem: this.#problem });
  }

  close(): Promise<void> {
    this.#mayListen = false;
    return this.sync();
  }

  #inTurn<Value>(work: () => Promise<Value>): Promise<Value> {
    const done = this.#settled.then(work, work);
    this.#settled = done;
    return done;
  }

  async #listenAsWanted(): Promise<void> {
    clearTimeout(this.#retry);
    const isWanted = this.#mayListen && this.#askers().length > 0;
    const port = isWanted ? await this.#port() : null;
    if (this.#listening && !(port?.ok && port.value === this.#listening.port)) {
      await this.#listening.server.close();
      this.#listening = null;
    }
    if (port === null) this.#problem = null;
    else if (this.#listening === null) this.#announce(port.ok ? await this.#listen(port.value) : port.problem);
  }

  async #listen(port: number): Promise<Problem | null> {
    const server = await serveWebhooks(port, {
      tokenOf: (agentId) => this.#tokenOf(agentId),
      store: (agentId, delivery) => this.#accept(agentId, delivery),
    });
    if (!server.ok) return server.problem;
    this.#listening = { port, server: server.value };
    return null;
  }

  #announce(problem: Problem | null): void {
    if (problem) this.#retry = setTimeout(() => void this.sync(), RETRY_MS);
    if (problem?.cause === this.#problem?.cause) return;
    this.#problem = problem;
    for (const { journal, store } of this.#askers()) {
      if (problem) journal.note('warning', describeProblem(problem));
      else journal.note('info', 'Webhooks are received again');
      journal.publish({ type: 'triggers', agentId: store.agentId });
    }
  }

  async #port(): Promise<Result<number>> {
    const { database } = this.#store;
    const known = this.#chosenPort() ?? readDocument(database, 'webhook', keptSchema).port;
    if (known !== null) return ok(known);
    const port = await findFreePort();
    return commitNow(this.#store, () => {
      writeDocument(database, 'webhook', { port });
      return port;
    });
  }

  #askers(): TriggerHost[] {
    return [...this.#hosts.values()].filter((host) => hasWebhook(host.definition()));
  }

  #accept(agentId: number, { label, payload, githubId }: Delivery): Result<number | null> {
    const { database } = this.#store;
    const queue = this.#hosts.get(agentId)?.inbox;
    if (!queue) return fail('no-such-agent', 'The agent is gone.', 'Add it again.');
    if (githubId !== null && wasDelivered(database, agentId, githubId)) return ok(null);
    return queue.accept(() => {
      if (githubId !== null) rememberDelivery(database, agentId, githubId, Date.now());
      return { kind: 'webhook', label, payload };
    });
  }

  /** Until someone has asked for the token, there is none that a sender could know. */
  #tokenOf(agentId: number): string | null {
    if (!this.#askers().some(({ store }) => store.agentId === agentId)) return null;
    return readAgentValue(this.#store.database, agentId, 'webhookToken') ?? newWebhookToken();
  }
}

function hasWebhook(definition: AgentDefinition): boolean {
  return definition.triggers.some((trigger) => 'webhook' in trigger && trigger.webhook);
}
