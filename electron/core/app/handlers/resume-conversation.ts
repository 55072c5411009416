import { fail, ok, type Result } from '../../../../shared/problem.ts';
import { projectsFolder, renewTranscript } from '../../claude/transcript-files.ts';
import { agentEnvironment } from '../../scope/agent-environment.ts';
import type { Agent } from '../../../../shared/agent/definition.ts';
import { hasConversation } from '../../store/conversations.ts';
import { type Handlers, supervised, withAgent } from '../app.ts';
import { actionHandlers } from './actions.ts';

export const resumeHandlers: Handlers<'conversations.resume'> = {
  'conversations.resume': supervised(
    withAgent(async ({ agent }, params, app) => {
      // Left to find out, the child would give up the current conversation for an empty one.
      if (hasConversation(app.database, agent.id, params.sessionId)) {
        const kept = await keepTranscript(agent, params.sessionId, await app.baseEnv());
        if (!kept.ok) return kept;
      }
      return actionHandlers['conversations.resume'](app, params);
    }),
  ),
};

async function keepTranscript(agent: Agent, sessionId: string, baseEnv: Record<string, string>): Promise<Result<null>> {
  const environment = agentEnvironment(baseEnv, agent.definition);
  if (!environment.ok) return environment;
  const projects = projectsFolder(environment.value.env);
  if (await renewTranscript(projects, sessionId)) return ok(null);
  return fail(
    'conversation-gone',
    `Claude Code no longer has this conversation in ${projects}. By default it deletes one after 30 days without use.`,
    'The agent stays in its current conversation. What it did in the old one is still in its timeline.',
  );
}
