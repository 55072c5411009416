/** For each agent, undelivered events included. A full queue refuses a webhook delivery rather than drop an older one. */
export const MAX_QUEUED_EVENTS = 1000;

/** How often an event whose tick failed is offered again. */
export const MAX_EVENT_RETRIES = 3;

/** Notes are paid for in every new conversation, so they are about a page. */
export const MAX_NOTES_LENGTH = 4000;

/** The most that GitHub sends. */
export const MAX_WEBHOOK_MB = 25;
export const MAX_WEBHOOK_BYTES = MAX_WEBHOOK_MB * 1024 * 1024;
export const MAX_WEBHOOK_REQUESTS_PER_SECOND = 100;

export const DEFAULT_GATE_TIMEOUT = '60s';
