import type { Row } from './finding.ts';

/** By the name that `npm run bench -- NAME` takes, in the order of the table. */
export const ROWS: Record<string, Row> = {};
