import type { Command } from 'commander';
import { backupAgent, queueAgent, shopAgent, supportAgent } from '../../demo/demo-agents.ts';
import { receiveNextMessage, startArrivals } from '../../demo/demo-arrivals.ts';
import { setDemoStage } from '../../demo/demo-stage.ts';
import { failingTestsAgent } from '../../demo/failing-tests.ts';
import { tourInTerminal } from '../demo-tour/terminal-tour.ts';
import { tourInWindow } from '../demo-tour/window-tour.ts';
import { must } from '../failure.ts';
import { hasDisplay } from '../open-window.ts';
import { print } from '../terminal.ts';

const READING_PACE_MS = 45;

const INTRODUCTION = `This is a demo. The model is scripted and runs on this machine, so it needs no account
and costs nothing: its API key is a dummy, and its dollars are never charged.
The claude process, its tools and the inbox's MCP server are real. All of it lives in a
temporary folder, apart from your own data and Claude configuration.`;

export function addDemoCommand(program: Command): void {
  program
    .command('demo')
    .description('see agents at work, with a scripted model: no account, no cost')
    .option('--terminal', 'show it here even where there is a display')
    .action(({ terminal }: { terminal?: true }) => {
      print(INTRODUCTION);
      return terminal || !hasDisplay(process.env) ? demoInTerminal() : demoInWindow();
    });
}

async function demoInTerminal(): Promise<void> {
  const { folders, env, close } = must(await setDemoStage(process.env));
  await tourInTerminal(env, supportAgent(folders, '1s'), () => receiveNextMessage(folders.inbox)).finally(close);
}

async function demoInWindow(): Promise<void> {
  const { folders, env, close } = must(await setDemoStage(process.env, READING_PACE_MS));
  const stopArrivals = startArrivals(folders);
  try {
    const agents = [supportAgent(folders, '5s'), queueAgent(folders), backupAgent(folders), shopAgent(folders)];
    const failingTests = await failingTestsAgent(env);
    await tourInWindow(env, failingTests ? [...agents, failingTests] : agents);
  } finally {
    stopArrivals();
    await close();
  }
}
