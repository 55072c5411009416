import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { NODE } from '../../support/reference-servers.ts';
import { until } from '../../support/until.ts';

const SERVER = fileURLToPath(new URL('../../fixtures/scope-server.mjs', import.meta.url));

export const call = (name, input = {}) => ({ name, input });

/** A model that makes each call once. It counts for itself, because a loaded skill looks like a new prompt. */
export function once(calls) {
  const left = [...calls];
  return () => (left.length > 0 ? { toolCalls: left.splice(0, 1) } : 'Done.');
}

/** A real server with the tools `look`, `send` and `files.delete`, and a folder of its own for their traces. */
export function tracedServer(box, name) {
  const folder = join(box.root, `server-${name}`);
  mkdirSync(folder);
  return {
    entry: { command: NODE, args: [SERVER, folder] },
    folder,
    ran: () => tracesIn(folder),
    pids: () =>
      existsSync(join(folder, 'pids')) ? readFileSync(join(folder, 'pids'), 'utf8').trim().split('\n').map(Number) : [],
    break: () => box.write(join(folder, 'broken'), ''),
    addTool: () => box.write(join(folder, 'add-tool'), ''),
    mend: () => rmSync(join(folder, 'broken')),
  };
}

/** Whatever runs in these tests leaves a file `ran-NAME`. */
export function tracesIn(folder) {
  return readdirSync(folder)
    .filter((name) => name.startsWith('ran-'))
    .map((name) => name.slice('ran-'.length))
    .sort();
}

/** An agent of the test supervisor, with the scope's own methods. */
export function scoped(box, app, agent) {
  const agentId = agent.id;
  const overview = () => app.call('scope.overview', { agentId });
  const review = () => app.call('trust.review', { agentId });
  return {
    ...agent,
    overview,
    review,
    accept: async () => app.call('trust.accept', { agentId, token: (await review()).token }),
    save: async (mcpServers) =>
      app.call('mcp.save', { agentId, text: JSON.stringify({ mcpServers }), base: (await overview()).file.text }),
    server: (name, state) =>
      until(async () => (await overview()).servers.find((each) => each.name === name && each.state === state)),
    request: (fits = () => true) =>
      until(async () => (await app.call('approvals.list', {})).find((each) => each.agentId === agentId && fits(each))),
    /** One tick in which the model makes these calls. Gives the tick, and what the model was told of each. */
    async tickWith(calls) {
      box.model.script = once(calls);
      const tick = await agent.tick();
      return { ...tick, results: box.model.requests.at(-1).toolResults };
    },
  };
}

export function commandHook(event, command) {
  return { [event]: [{ hooks: [{ type: 'command', command }] }] };
}
