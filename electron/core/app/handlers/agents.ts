import { definitionSchema } from '../../../../shared/agent/definition.ts';
import { nearest } from '../../../../shared/explain-issues.ts';
import { fail, ok } from '../../../../shared/problem.ts';
import { validate } from '../../../../shared/validate.ts';
import { listPromptVersions } from '../../store/agents.ts';
import { saveWant } from '../../store/wants.ts';
import { resolveFolder } from '../../supervisor/check-definition.ts';
import { mcpFileProblem } from '../../scope/load-servers.ts';
import { realPath } from '../../scope/real-path.ts';
import { type Handlers, withAgent } from '../app.ts';

type Names =
  `agents.${'list' | 'find' | 'get' | 'create' | 'put' | 'update' | 'remove'}` | `prompt.${'set' | 'versions'}`;

export const agentHandlers: Handlers<Names> = {
  'agents.list': ({ fleet }) => ok([...fleet.runners.values()].map((runner) => runner.status())),

  'agents.find': ({ fleet }, { name }) => {
    const runners = [...fleet.runners.values()];
    const runner = runners.find(({ agent }) => agent.definition.name === name.normalize());
    if (runner) return ok(runner.status());
    const meant = nearest(
      name,
      runners.map(({ agent }) => agent.definition.name),
    );
    const remedy =
      meant === undefined
        ? 'Add one with `tickwork add FILE`.'
        : `The nearest name is "${meant}"; \`tickwork ls\` lists all.`;
    return fail('no-such-agent', `There is no agent named "${name}".`, remedy);
  },

  'agents.get': withAgent((runner) => ok(runner.agent)),

  'agents.create': ({ fleet }, definition) => fleet.add(definition),

  'agents.put': ({ fleet }, definition) => {
    const folder = resolveFolder(definition.folder);
    if (!folder.ok) return folder;
    const broken = mcpFileProblem(folder.value);
    if (broken) return { ok: false, problem: { ...broken, code: 'bad-mcp-file' } };
    const runner = fleet.runners
      .values()
      .find(
        ({ agent: { definition: known } }) =>
          known.name === definition.name && realPath(known.folder) === realPath(folder.value),
      );
    const agent = runner
      ? fleet.redefine(runner, { ...definition, folder: runner.agent.definition.folder })
      : fleet.add(definition);
    if (agent.ok) fleet.runners.get(agent.value.id)?.parts.tooling.trust.trustAtFirst();
    return agent.ok ? ok({ agent: agent.value, created: runner === undefined }) : agent;
  },

  'agents.update': withAgent((runner, { changes }, { fleet }) => {
    const definition = validate(definitionSchema, { ...runner.agent.definition, ...changes });
    return definition.ok ? fleet.redefine(runner, definition.value) : definition;
  }),

  'agents.remove': withAgent(async (runner, _params, { fleet, database, writes }) => {
    const kept = await fleet.remove(runner);
    writes.flush();
    const { problem } = writes;
    if (problem === null) return ok({ kept });
    const stopped = saveWant(database, writes, runner.agent.id, 'stopped');
    if (!stopped.ok) return stopped;
    return fail(problem.code, `The agent is stopped, but not deleted yet. ${problem.cause}`, problem.remedy);
  }),

  'prompt.set': withAgent(({ parts }, { prompt }) => parts.promptFile.save(prompt)),

  'prompt.versions': ({ database }, { agentId }) => ok(listPromptVersions(database, agentId)),
};
