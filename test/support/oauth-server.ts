import { createHash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { onTestFinished } from 'vitest';

/** An MCP server on 127.0.0.1 with one tool, `whoami`, behind an OAuth server that says yes to any sign-in. */
export async function startOAuthServer(cleanUp = onTestFinished) {
  const [code, token] = [randomUUID(), randomUUID()];
  const seen = { calls: 0, challenge: '' };
  const server = createServer((request, response) => void answer(request, response)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  cleanUp(() => void server.close().closeAllConnections());
  const origin = `http://127.0.0.1:${server.address().port}`;

  async function answer(request, response) {
    const { pathname, searchParams } = new URL(request.url, origin);
    const json = (body, status = 200) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    if (pathname.startsWith('/.well-known/oauth-protected-resource')) {
      return json({ resource: `${origin}/mcp`, authorization_servers: [origin] });
    }
    if (pathname.startsWith('/.well-known/oauth-authorization-server')) {
      return json({
        issuer: origin,
        authorization_endpoint: `${origin}/authorize`,
        token_endpoint: `${origin}/token`,
        registration_endpoint: `${origin}/register`,
        response_types_supported: ['code'],
        code_challenge_methods_supported: ['S256'],
      });
    }
    if (pathname === '/register') return json({ ...JSON.parse(await text(request)), client_id: 'client' }, 201);
    if (pathname === '/authorize') {
      seen.challenge = searchParams.get('code_challenge');
      const location = `${searchParams.get('redirect_uri')}?${new URLSearchParams({ code, state: searchParams.get('state') })}`;
      return response.writeHead(302, { location }).end();
    }
    if (pathname === '/token') {
      const form = new URLSearchParams(await text(request));
      const challenge = createHash('sha256')
        .update(form.get('code_verifier') ?? '')
        .digest('base64url');
      if (form.get('code') !== code || challenge !== seen.challenge) return json({ error: 'invalid_grant' }, 400);
      return json({ access_token: token, token_type: 'Bearer', expires_in: 3600 });
    }
    if (request.headers.authorization !== `Bearer ${token}`) {
      const challenge = `Bearer resource_metadata="${origin}/.well-known/oauth-protected-resource"`;
      return response.writeHead(401, { 'www-authenticate': challenge }).end();
    }

    const mcp = new McpServer({ name: 'guarded', version: '1' });
    mcp.registerTool('whoami', { annotations: { readOnlyHint: true } }, () => {
      seen.calls += 1;
      return { content: [{ type: 'text', text: 'signed in' }] };
    });
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await mcp.connect(transport);
    return transport.handleRequest(request, response);
  }

  return { url: `${origin}/mcp`, calls: () => seen.calls };
}
