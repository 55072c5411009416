import { chmodSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** Puts a bubblewrap first on PATH that fails as one does under AppArmor. Gives the function that removes it. */
export function breakBubblewrap(box) {
  const script = '#!/bin/sh\necho "bwrap: No permissions to create new namespace" >&2\nexit 1\n';
  const broken = box.write(join(box.root, 'broken/bwrap'), script);
  chmodSync(broken, 0o755);
  box.env.PATH = `${dirname(broken)}:${box.env.PATH}`;
  return () => rmSync(broken);
}
