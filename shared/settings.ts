import { z } from 'zod';

export const settingsSchema = z.strictObject({
  claudePath: z.string().min(1).nullable().default(null).describe('Where `claude` is, when it is not found by itself'),
  usdPerDay: z.number().nonnegative().nullable().default(null).describe('Daily limit for all agents together'),
  maxWorking: z.int().positive().nullable().default(8).describe('How many agents may work at once'),
  usagePercent: z
    .number()
    .positive()
    .max(100)
    .default(80)
    .describe('Hold agents at this share of a subscription usage window'),
  recycleAtMb: z
    .int()
    .positive()
    .nullable()
    .default(2048)
    .describe('Restart a `claude` process between ticks once it holds this much memory'),
  keepAwake: z
    .boolean()
    .default(true)
    .describe('On mains power, keep the system awake while any agent runs. A closed lid still sleeps'),
  webhookPort: z
    .int()
    .min(1024)
    .max(65_535)
    .nullable()
    .default(null)
    .describe('Port for webhooks on 127.0.0.1. Without one, Tickwork picks a free port and keeps it'),
  keepDays: z.int().positive().nullable().default(90).describe('Days of history to keep. Daily totals stay for good'),
  keepMb: z.int().positive().nullable().default(2048).describe('Megabytes of history to keep'),
});

export type Settings = z.output<typeof settingsSchema>;
export type SettingKey = keyof Settings;
