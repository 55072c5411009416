// `npm run schema` writes the agent file's JSON Schema anew. A test fails while the committed one is out of date.
import { writeFileSync } from 'node:fs';
import { agentJsonSchema, SCHEMA_PATH } from './lib/agent-json-schema.ts';

writeFileSync(SCHEMA_PATH, `${JSON.stringify(agentJsonSchema(), null, 2)}\n`);
