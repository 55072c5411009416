import { z } from 'zod';
import type { Agent } from '../../../../shared/agent/definition.ts';
import type { Webhook } from '../../../../shared/api/triggers.ts';
import { describeProblem, fail, ok, type Problem, type Result } from '../../../../shared/problem.ts';
import { rememberDelivery, wasDelivered } from '../../store/deliveries.ts';
import { readDocument, writeDocument } from '../../store/documents.ts';
import { readWakingValue, writeWakingValue } from '../../store/waking-values.ts';
import { describeWebhook, findFreePort, newWebhookToken } from '../../triggers/webhook-address.ts';
import type { Delivery } from '../../triggers/webhook-delivery.ts';
import { serveWebhooks, type WebhookServer } from '../../triggers/webhook-server.ts';
import type { FleetParts } from '../fleet-parts.ts';
import { commitNow } from './commit-now.ts';

/** Another port would break every sender's URL, so a taken one is waited for. */
const RETRY_MS = 3000;
const keptSchema = z.object({ port: z.int().nullable().default(null) });

/** The one webhook server, which listens only while some agent asks for it. */
export class Webhooks {
  problem: Problem | null = null;
  readonly #fleet: FleetParts;
  #listening: { port: number; server: WebhookServer } | null = null;
  #settled: Promise<unknown> = Promise.resolve();
  #retry: NodeJS.Timeout | undefined;
  #mayListen = false;

  constructor(fleet: FleetParts) {
    this.#fleet = fleet;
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
    if (!hasWebhook(agent)) {
      const remedy = 'Add { "webhook": true } to its triggers.';
      return fail('no-webhook', `The agent "${agent.definition.name}" has no webhook.`, remedy);
    }
    await this.sync();
    const port = await this.#inTurn(() => this.#port());
    if (!port.ok) return port;
    const { database } = this.#fleet.services;
    const token = commitNow(this.#fleet.services, () => {
      const value = (rotate ? null : readWakingValue(database, agent.id, 'webhookToken')) ?? newWebhookToken();
      writeWakingValue(database, agent.id, 'webhookToken', value);
      return value;
    });
    if (!token.ok) return token;
    if (rotate) this.#fleet.services.publish({ type: 'waking', agentId: agent.id });
    return ok({ ...describeWebhook(port.value, agent.id, token.value), problem: this.problem });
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
    if (port === null) this.problem = null;
    else if (this.#listening === null) this.#announce(port.ok ? await this.#listen(port.value) : port.problem);
  }

  async #listen(port: number): Promise<Problem | null> {
    const server = await serveWebhooks(port, {
      tokenOf: (agentId) => this.#tokenOf(agentId),
      store: (agentId, delivery) => this.#store(agentId, delivery),
    });
    if (!server.ok) return server.problem;
    this.#listening = { port, server: server.value };
    return null;
  }

  #announce(problem: Problem | null): void {
    if (problem) this.#retry = setTimeout(() => void this.sync(), RETRY_MS);
    if (problem?.cause === this.problem?.cause) return;
    this.problem = problem;
    for (const { id } of this.#askers()) {
      if (problem) this.#fleet.journal.note(id, 'warning', describeProblem(problem));
      else this.#fleet.journal.note(id, 'info', 'Webhooks are received again');
      this.#fleet.services.publish({ type: 'waking', agentId: id });
    }
  }

  async #port(): Promise<Result<number>> {
    const { database, settings } = this.#fleet.services;
    const known = settings().webhookPort ?? readDocument(database, 'webhook', keptSchema).port;
    if (known !== null) return ok(known);
    const port = await findFreePort();
    return commitNow(this.#fleet.services, () => {
      writeDocument(database, 'webhook', { port });
      return port;
    });
  }

  #askers(): Agent[] {
    return [...this.#fleet.runners.values()].map(({ agent }) => agent).filter(hasWebhook);
  }

  #store(agentId: number, { label, payload, githubId }: Delivery): Result<number | null> {
    const { database } = this.#fleet.services;
    const queue = this.#fleet.runners.get(agentId)?.parts.waking.queue;
    if (!queue) return fail('no-such-agent', 'The agent is gone.', 'Add it again.');
    if (githubId !== null && wasDelivered(database, agentId, githubId)) return ok(null);
    return queue.accept(() => {
      if (githubId !== null) rememberDelivery(database, agentId, githubId, Date.now());
      return { kind: 'webhook', label, payload };
    });
  }

  /** Until someone has asked for the token, there is none that a sender could know. */
  #tokenOf(agentId: number): string | null {
    if (!this.#askers().some(({ id }) => id === agentId)) return null;
    return readWakingValue(this.#fleet.services.database, agentId, 'webhookToken') ?? newWebhookToken();
  }
}

function hasWebhook({ definition }: Agent): boolean {
  return definition.triggers.some((trigger) => 'webhook' in trigger && trigger.webhook);
}
