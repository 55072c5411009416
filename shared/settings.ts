import { z } from 'zod';
import { appForm } from './form-fields.ts';

/** `tickwork config` lists each key with its description, which is also its field's hint unless it has another. */
export const settingsSchema = z.strictObject({
  claudePath: z
    .string()
    .min(1)
    .nullable()
    .default(null)
    .describe('Where `claude` is, when it is not found by itself')
    .register(appForm, { group: 'claude', label: 'Path of claude', wide: true, placeholder: 'Found automatically' }),
  usdPerDay: z
    .number()
    .nonnegative()
    .nullable()
    .default(null)
    .describe('Daily limit for all agents together')
    .register(appForm, { group: 'spending', label: 'Dollars a day' }),
  maxWorking: z
    .int()
    .positive()
    .nullable()
    .default(8)
    .describe('How many agents may work at once')
    .register(appForm, { group: 'computer', label: 'Agents working at once' }),
  usagePercent: z
    .number()
    .positive()
    .max(100)
    .default(80)
    .describe('Hold agents at this share of a subscription usage window')
    .register(appForm, { group: 'spending', label: 'Subscription usage (%)' }),
  recycleAtMb: z
    .int()
    .positive()
    .nullable()
    .default(2048)
    .describe('Restart a `claude` process between ticks once it holds this much memory')
    .register(appForm, { group: 'computer', label: 'Memory per process (MB)' }),
  keepAwake: z
    .boolean()
    .default(true)
    .describe('On mains power, keep the system awake while any agent runs. A closed lid still sleeps')
    .register(appForm, {
      group: 'computer',
      label: 'On mains power, stay awake while any agent runs',
      hint: 'A closed lid still sleeps. During a tick, the system is kept awake whatever you choose here.',
    }),
  webhookPort: z
    .int()
    .min(1024)
    .max(65_535)
    .nullable()
    .default(null)
    .describe('Port for webhooks on 127.0.0.1. Without one, Tickwork picks a free port and keeps it')
    .register(appForm, { group: 'computer', label: 'Webhook port', placeholder: 'Picked once' }),
  awayAfterSeconds: z
    .int()
    .positive()
    .default(60)
    .describe('Alerts go to your phone once the window has been left alone for this many seconds')
    .register(appForm, { group: 'phone', label: 'Away after (seconds)' }),
  editor: z
    .string()
    .min(1)
    .nullable()
    .default(null)
    .describe('The program that Open in editor starts')
    .register(appForm, { group: 'computer', label: 'Editor', placeholder: 'Found automatically' }),
  keepDays: z
    .int()
    .positive()
    .nullable()
    .default(90)
    .describe('Days of history to keep. Daily totals stay for good')
    .register(appForm, { group: 'history', label: 'Days' }),
  keepMb: z
    .int()
    .positive()
    .nullable()
    .default(2048)
    .describe('Megabytes of history to keep')
    .register(appForm, { group: 'history', label: 'Size (MB)' }),
});

export type Settings = z.output<typeof settingsSchema>;
export type SettingKey = keyof Settings;
