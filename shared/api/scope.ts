import { z } from 'zod';
import type { Diagnostic } from '../mcp/diagnostic.ts';
import type { ScopeOverview, ServerTest } from '../scope/overview.ts';
import type { TrustReview } from '../scope/trust-review.ts';
import { agentParams, answering } from './method.ts';

export interface McpCheck {
  /** Those of `parseMcpFile`, and unset variables and commands that are not found. */
  diagnostics: Diagnostic[];
  /** The folder has this env file, it sets these missing variables, and the agent has no `envFile` yet. */
  envFileOffer: { envFile: string; variables: string[] } | null;
}

const MAX_FILE_CHARACTERS = 1024 * 1024;
const fileText = z.string().max(MAX_FILE_CHARACTERS, 'is larger than the limit of 1 MB');
const serverParams = agentParams.extend({ server: z.string() });

/**
 * The rules, `optionalServers` and `envFile` are part of the definition: change them with `agents.update`.
 * Edits of the text are pure functions in `shared/mcp/`. The push `scope` says when to ask for the overview again.
 */
export const scopeMethods = {
  'scope.overview': answering<ScopeOverview>()(agentParams),
  /** Takes the flag "new" off these tools. */
  'scope.acknowledge': answering<null>()(agentParams.extend({ tools: z.array(z.string()) })),

  /** Judges a draft. Runs nothing and writes nothing. */
  'mcp.check': answering<McpCheck>()(agentParams.extend({ text: fileText })),
  /**
   * Writes the file and applies it to the running child. `base` is the text that the draft began from, null for no
   * file. Fails with `mcp-conflict` where the disk holds something else, and `mcp-file-invalid` for broken JSON.
   * Each new secret is written as a `${VAR}`, except in the servers of `leaveSecretsIn`. The answer has the text as saved.
   */
  'mcp.save': answering<ScopeOverview>()(
    agentParams.extend({ text: fileText, base: fileText.nullable(), leaveSecretsIn: z.array(z.string()).optional() }),
  ),
  /**
   * Starts a copy of the server and lists its tools. With `text`, the server is taken from that draft.
   * Fails with `unapproved` for an entry that came from outside and has not been accepted.
   */
  'mcp.test': answering<ServerTest>()(serverParams.extend({ text: fileText.optional() })),
  /** Tries now, without waiting for the back-off. */
  'mcp.reconnect': answering<ScopeOverview>()(serverParams),

  /** Null where nothing waits for a yes. Ask before the first Resume: without a yes the agent is held. */
  'trust.review': answering<TrustReview | null>()(agentParams),
  /** Fails with `trust-stale` where the folder has changed again since that review. */
  'trust.accept': answering<null>()(agentParams.extend({ token: z.string() })),
};
