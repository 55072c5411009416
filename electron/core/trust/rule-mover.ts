import { isDeepStrictEqual } from 'node:util';
import { type Rename, renamedServers } from '../../../shared/mcp/renamed-servers.ts';
import { ok, type Result } from '../../../shared/problem.ts';
import { type Named, withBothNames, withNewNames } from '../../../shared/scope/renames.ts';

/** Takes an agent's rules along when one of its servers gets a new name. */
export class RuleMover {
  readonly #read: () => Named;
  readonly #write: (named: Named) => Result<unknown>;
  #unfinished: Rename[][] = [];

  constructor(read: () => Named, write: (named: Named) => Result<unknown>) {
    this.#read = read;
    this.#write = write;
  }

  /** Before `after` comes into use. The old names stay covered, since a child still has them. */
  begin(before: string, after: string): Result<unknown> {
    const renames = before === after ? [] : renamedServers(before, after);
    if (renames.length === 0) return ok(null);
    const widened = this.#change((named) => withBothNames(named, renames));
    if (widened.ok) this.#unfinished.push(renames);
    return widened;
  }

  /** Once no child has a server under an old name. Should it fail, the old rules stay and do no harm. */
  finish(): void {
    const batches = this.#unfinished.splice(0);
    if (batches.length > 0) this.#change((named) => batches.reduce(withNewNames, named));
  }

  #change(change: (named: Named) => Named): Result<unknown> {
    const { tools, optionalServers } = this.#read();
    const changed = change({ tools, optionalServers });
    return isDeepStrictEqual(changed, { tools, optionalServers }) ? ok(null) : this.#write(changed);
  }
}
