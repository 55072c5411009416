import type { Address } from './address.ts';
import { post } from './post.ts';
import type { Sender } from './sender.ts';

const DISCORD_PATH = /^\/api\/(?:v\d+\/)?(?=webhooks\/\d+\/[\w-]+)/;
const DISCORD_MAX_LENGTH = 2000;
const DISCORD_SUPPRESS_EMBEDS = 4;

/** Slack reads `text` and Discord reads `content`, and each ignores the other's keys. */
export function webhookSender(address: Address, closed: AbortSignal): Sender {
  return {
    tell({ title, body }) {
      // Other services that take Slack's form, such as Mattermost, find `@name` in plain text.
      const text = `${title}\n${body}`.replaceAll('@', '@\u200b');
      const forSlack = { text: escapeForSlack(text), mrkdwn: false, unfurl_links: false, unfurl_media: false };
      const forDiscord = {
        content: escapeForDiscord(text).slice(0, DISCORD_MAX_LENGTH).toWellFormed(),
        allowed_mentions: { parse: [] },
        flags: DISCORD_SUPPRESS_EMBEDS,
      };
      return post(
        withDiscordOptions(address),
        { type: 'application/json', body: JSON.stringify({ ...forSlack, ...forDiscord }) },
        closed,
      );
    },
  };
}

/**
 * The address that Discord hands out has no version, and so may give its waits in milliseconds. Without `wait` it
 * reports success for a message that it does not save.
 */
function withDiscordOptions(address: Address): Address {
  const url = new URL(address.url);
  if (!DISCORD_PATH.test(url.pathname)) return address;
  url.pathname = url.pathname.replace(DISCORD_PATH, '/api/v10/');
  url.searchParams.set('wait', 'true');
  return { ...address, url: url.href };
}

function escapeForSlack(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

function escapeForDiscord(text: string): string {
  return text.replaceAll(/[\\*_~`|[\]<]|^[#>-]/gm, '\\$&');
}
