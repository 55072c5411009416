import type { Problem } from '../../../shared/problem.ts';

export function needsSignIn(server: string): Problem {
  return {
    code: 'server-needs-sign-in',
    cause: `The server ${server} needs a sign-in.`,
    remedy: `Run \`claude\` in the agent's folder, type /mcp and sign in to ${server} once. The agent then uses that sign-in, and lists the tools while it runs.`,
  };
}

export function serverDown(server: string, detail: string): Problem {
  return {
    code: 'server-down',
    cause: `The server ${server} is down: ${detail.replace(/\.$/, '')}.`,
    remedy: 'Test it in the Tools tab to see its output, or list it under "optionalServers" to carry on without it.',
  };
}
