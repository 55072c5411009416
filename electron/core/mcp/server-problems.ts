import type { Problem } from '../../../shared/problem.ts';

export function needsSignIn(server: string): Problem {
  return {
    code: 'server-needs-sign-in',
    cause: `The server ${server} needs a sign-in.`,
    remedy: `Press Sign in on the Tools tab. Or run \`claude\` in the agent's folder, type /mcp and sign in to ${server} once.`,
  };
}

export function serverDown(server: string, detail: string): Problem {
  const why = detail.replace(/\.$/, '');
  return {
    code: 'server-down',
    cause: `The server ${server} is down: ${why}.`,
    remedy:
      'Test it in the Tools tab to see its output, or make it optional ("optionalServers") to carry on without it.',
  };
}
