import { z } from 'zod';
import { agentFileSchema } from '../../shared/agent/definition.ts';
import { inRoot } from './paths.js';

export const SCHEMA_PATH = inRoot('schema/agent.schema.json');

/** The agent file as it is written, before defaults are filled in. Draft 7 is the one that every editor reads. */
export function agentJsonSchema(): object {
  const { $schema, ...shape } = z.toJSONSchema(agentFileSchema, { io: 'input', target: 'draft-7' });
  return {
    $schema,
    title: 'Tickwork agent file',
    // VS Code's own keywords, without which it marks both as mistakes in a .json file.
    allowComments: true,
    allowTrailingCommas: true,
    ...shape,
    // A refinement has no JSON Schema of its own.
    if: { required: ['promptFile'], properties: { promptFile: { type: 'string' } } },
    else: { required: ['prompt'] },
  };
}
