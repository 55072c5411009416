import { z } from 'zod';
import { CHANNEL_KINDS, type ChannelStatus, type Invitation } from '../phone.ts';
import { answering, noParams } from './method.ts';

const byName = z.strictObject({ name: z.string() });
const secret = z.string().max(2000);
const choices = {
  details: z.boolean().optional(),
  /** A time of day such as `07:30`, or null for no report. */
  report: z.string().max(20).nullable().optional(),
};

/** No answer holds a token or a whole address. */
export const alertMethods = {
  'alerts.list': answering<ChannelStatus[]>()(noParams),
  /** For Telegram, `url` is that of the user's own Bot API server, and `alerts.pair` comes next. */
  'alerts.add': answering<ChannelStatus>()(
    z.strictObject({ kind: z.enum(CHANNEL_KINDS), url: secret.optional(), token: secret.optional(), ...choices }),
  ),
  'alerts.update': answering<ChannelStatus>()(byName.extend(choices)),
  /** Forgets the chat that was paired, and any earlier code. */
  'alerts.pair': answering<Invitation>()(byName),
  /** Where no supervisor listens to the bot, this looks for the code once. */
  'alerts.checkPairing': answering<ChannelStatus>()(byName),
  /** Sends a message now, whoever is at the window. */
  'alerts.test': answering<null>()(byName),
  'alerts.remove': answering<null>()(byName),
};
