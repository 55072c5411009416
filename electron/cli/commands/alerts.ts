import { setTimeout as delay } from 'node:timers/promises';
import { Argument, type Command } from 'commander';
import type { ApiClient } from '../../../shared/api/contract.ts';
import { SECOND_MS } from '../../../shared/duration.ts';
import { formatClock } from '../../../shared/format.ts';
import { CHANNEL_KINDS, type ChannelKind, type ChannelStatus, type Invitation } from '../../../shared/phone.ts';
import { askSecret } from '../ask-secret.ts';
import { withApi } from '../connection.ts';
import { CommandFailure, must, wrongUsage } from '../failure.ts';
import { describeWithHints, hint } from '../machines/hints.ts';
import { isoTime, print, printError, printJson, printTable } from '../terminal.ts';

interface Choices {
  details?: boolean;
  report?: string | false;
}

interface AddOptions extends Choices {
  token?: true;
  server?: string;
}

const DETAILS = 'also quote commands, questions and causes';
const REPORT = 'send a report of the last 24 hours at this time, such as 07:30';
const NO_CHANNELS = 'There are no alert channels, so nothing is sent.';
const ADD_ONE = 'Add one with `tickwork alerts add`.';

export function addAlertCommands(program: Command): void {
  const alerts = program.command('alerts').description('reach you on a phone while you are away');
  alerts
    .command('add')
    .description('add an ntfy topic, a Slack or Discord webhook, or a Telegram bot')
    .addArgument(new Argument('<kind>').choices(CHANNEL_KINDS))
    .argument('[url]', 'of the topic or the webhook; without it, it is asked for')
    .option('--token', 'ask for an access token; a Telegram bot’s is always asked for')
    .option('--server <url>', 'your own Telegram Bot API server')
    .option('--details', DETAILS)
    .option('--report <time>', REPORT)
    .action(add);
  alerts.command('ls').description('list the channels').option('--json', 'print a JSON array').action(list);
  alerts
    .command('set [name]')
    .description('change what a channel is sent')
    .option('--details', DETAILS)
    .option('--no-details', 'only the agent’s name and what it needs')
    .option('--report <time>', REPORT)
    .option('--no-report', 'send no report')
    .action(set);
  alerts
    .command('pair [name]')
    .description('pair a Telegram bot with a chat, in place of the last')
    .action(async (name?: string) => pair(await withApi('read', (api) => chosen(api, name, 'telegram'))));
  alerts.command('test [name]').description('send a message to each channel, or to one').action(test);
  alerts.command('rm [name]').description('remove a channel, and forget its token').action(remove);
}

async function add(kind: ChannelKind, given: string | undefined, options: AddOptions): Promise<void> {
  const isBot = kind === 'telegram';
  if (isBot && given !== undefined)
    throw wrongUsage(
      'A bot’s token is no argument, since other programs can read those.',
      'Type it when asked, or pipe it in.',
    );
  if (!isBot && options.server !== undefined) throw wrongUsage('--server is for Telegram.', 'Leave it out.');
  const url = isBot ? options.server : (given ?? (await askSecret('Its address:')));
  const token =
    isBot || options.token ? await askSecret(isBot ? 'The token from @BotFather:' : 'Its token:') : undefined;
  if (token?.trim() === '') throw wrongUsage('No token was given.', 'Type it when asked, or pipe it in.');
  const added = must(
    await withApi('edit', (api) => api.call('alerts.add', { kind, url, token, ...toParams(options) })),
  );
  print(`Added ${added.name}. ${describeChoices(added)}`);
  if (isBot) await pair(added.name);
  else print(hint(`\`tickwork alerts test ${added.name}\` sends it a message now.`));
}

async function pair(name: string): Promise<void> {
  const invitation = must(await withApi('edit', (api) => api.call('alerts.pair', { name })));
  const { bot, code, link, until } = invitation;
  print(`In Telegram, send the code ${code} to @${bot}, or open ${link}`);
  print(`It works once, until ${formatClock(until)}. Waiting…`);
  const { where } = await untilPaired(name, invitation);
  print(`Paired: ${where}. All other senders are ignored.`, 'good');
}

async function untilPaired(name: string, { until }: Invitation): Promise<ChannelStatus> {
  const isOver = ({ state }: ChannelStatus): boolean => state !== 'unpaired' || Date.now() >= until;
  for (;;) {
    const channel = await withApi('edit', async (api, remote) => {
      for (;;) {
        const status = must(await api.call('alerts.checkPairing', { name }));
        // With no supervisor this command holds the data folder, and lets go of it between looks.
        if (isOver(status) || remote === null) return status;
        await delay(SECOND_MS);
      }
    });
    if (channel.state === 'unpaired' && channel.problem && isOver(channel)) throw new CommandFailure(channel.problem);
    if (isOver(channel)) return channel;
    await delay(2 * SECOND_MS);
  }
}

async function list({ json }: { json?: true }): Promise<void> {
  const channels = must(await withApi('read', (api) => api.call('alerts.list', {})));
  const toJson = (channel: ChannelStatus): object => ({ ...channel, lastSentAt: isoTime(channel.lastSentAt) });
  if (json) printJson(channels.map(toJson), 2);
  else if (channels.length === 0) print(hint(`${NO_CHANNELS} ${ADD_ONE}`));
  else printTable(['NAME', 'TO', 'DETAILS', 'REPORT', 'STATE'], channels.map(toRow));
}

function toRow({ name, where, details, report, state, problem }: ChannelStatus): string[] {
  return [
    name,
    where,
    details ? 'yes' : 'no',
    report ?? 'no',
    problem ? `${state}. ${describeWithHints(problem)}` : state,
  ];
}

function set(name: string | undefined, choices: Choices): Promise<void> {
  return withApi('edit', async (api) => {
    const channel = must(await api.call('alerts.update', { name: await chosen(api, name), ...toParams(choices) }));
    print(`${channel.name}: ${describeChoices(channel)}`);
  });
}

function test(name?: string): Promise<void> {
  return withApi('edit', async (api) => {
    const names = name === undefined ? must(await api.call('alerts.list', {})).map((channel) => channel.name) : [name];
    if (names.length === 0) throw new CommandFailure({ code: 'no-channels', cause: NO_CHANNELS, remedy: ADD_ONE });
    const results = await Promise.all(names.map((one) => api.call('alerts.test', { name: one })));
    for (const one of names.filter((_, index) => results[index]?.ok)) print(`Sent a test to ${one}.`);
    const problems = results.flatMap((result) => (result.ok ? [] : result.problem));
    const last = problems.pop();
    for (const problem of problems) printError(describeWithHints(problem));
    if (last) throw new CommandFailure(last);
  });
}

function remove(given?: string): Promise<void> {
  return withApi('edit', async (api) => {
    const name = await chosen(api, given);
    must(await api.call('alerts.remove', { name }));
    print(`Removed ${name}.`);
  });
}

/** The name can be left out where there is only one channel. */
async function chosen(api: ApiClient, name: string | undefined, kind?: ChannelKind): Promise<string> {
  if (name !== undefined) return name;
  const channels = must(await api.call('alerts.list', {})).filter((channel) => channel.kind === (kind ?? channel.kind));
  const [only, ...others] = channels.map((channel) => channel.name);
  if (only === undefined) throw wrongUsage(`There is no ${kind ?? 'alert'} channel.`, ADD_ONE);
  if (others.length > 0) throw wrongUsage('There are several channels.', `Name one: ${[only, ...others].join(', ')}.`);
  return only;
}

function toParams({ details, report }: Choices): { details?: boolean; report?: string | null } {
  return { details, report: report === false ? null : report };
}

function describeChoices({ kind, details, report }: ChannelStatus): string {
  const brief = kind === 'telegram' ? 'Only a request shows its whole call.' : 'Alerts quote no command or file.';
  const told = details ? 'Alerts quote commands, questions and causes.' : brief;
  return report === null ? told : `${told} The report goes out at ${report}.`;
}
