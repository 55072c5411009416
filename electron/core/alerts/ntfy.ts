import type { Address } from './address.ts';
import { post } from './post.ts';
import type { Sender } from './sender.ts';

/** ntfy turns a longer message into an attachment. */
const MAX_BYTES = 4000;

export function ntfySender(address: Address, closed: AbortSignal): Sender {
  return {
    tell({ title, body, approvals }) {
      const { read } = new TextEncoder().encodeInto(body, new Uint8Array(MAX_BYTES));
      // A phone can be set to let the highest priority through Do Not Disturb.
      const priority = approvals.some(({ expired }) => !expired) ? 'max' : 'default';
      const posting = { type: 'text/plain; charset=utf-8', body: body.slice(0, read), query: { title, priority } };
      return post(address, posting, closed);
    },
  };
}
