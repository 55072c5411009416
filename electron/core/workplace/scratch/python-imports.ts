import { mkdir, writeFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';

/** Python loads it once it has read the installs. It then gives way to any other module of its name. */
const SITE_CUSTOMIZE = `
import os, sys

def moved(path):
    rest = os.path.join(os.path.realpath(path), "")
    return os.path.normpath(os.path.join(COPY, rest[len(REAL):])) if rest.startswith(REAL) else path

def moved_if_there(path):
    return moved(path) if os.path.isabs(path) and os.path.exists(moved(path)) else path

REAL = os.path.join(REAL, "")
here = os.path.dirname(__file__)
sys.path[:] = [moved_if_there(path) for path in sys.path if path != here]
for name, finder in list(sys.modules.items()):
    if name.startswith("__editable__"):
        for package, path in getattr(finder, "MAPPING", {}).items():
            finder.MAPPING[package] = moved(path)
        for paths in getattr(finder, "NAMESPACES", {}).values():
            paths[:] = map(moved, paths)

own = sys.modules.pop("sitecustomize")
try:
    import sitecustomize
except ImportError:
    sys.modules["sitecustomize"] = own
`;

/**
 * An editable install names the real folder, wherever its environment is, so a check would test the wrong code.
 * Gives the variables with which Python imports from the copy. Commands must be able to read `kept`.
 */
export async function importFromCopy(
  { folder, copy, kept }: { folder: string; copy: string; kept: string },
  { PYTHONPATH }: Record<string, string>,
): Promise<Record<string, string>> {
  await mkdir(kept, { recursive: true });
  const folders = `REAL, COPY = ${JSON.stringify(folder)}, ${JSON.stringify(copy)}`;
  await writeFile(join(kept, 'sitecustomize.py'), folders + SITE_CUSTOMIZE);
  // In another folder, `uv run` would first install the project anew, into packages that cannot be written.
  return { PYTHONPATH: PYTHONPATH ? kept + delimiter + PYTHONPATH : kept, UV_NO_SYNC: '1' };
}
