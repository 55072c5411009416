import type { Result } from '../problem.ts';
import type { Answer, MethodName } from './contract.ts';
import type { Push } from './push.ts';

/**
 * All that a supervisor sends. The build writes this type out as data, against which another machine's messages
 * are checked.
 * @public
 */
export interface Sent {
  answers: { [Name in MethodName]: Result<Answer<Name>> };
  push: Push;
}
