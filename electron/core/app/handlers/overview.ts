import { ok } from '../../../../shared/problem.ts';
import { readOverview } from '../../store/overview.ts';
import type { Handlers } from '../app.ts';

export const overviewHandlers: Handlers<'fleet.overview'> = {
  'fleet.overview': ({ database }, { edges }) => ok(readOverview(database, edges)),
};
