/** Replaces one folder by another wherever a text names it. */
export interface PathMap {
  toCopy: <Value>(value: Value) => Value;
  toReal: <Value>(value: Value) => Value;
  /** The ways to write the real folder that are moved inside files too. None for such as `/app`, which may be a URL's. */
  inFiles: string[];
}

/** `spellings` are the other ways to write the real folder, as through a link. */
export function pathMap(real: string, copy: string, spellings: string[], home: string | undefined): PathMap {
  const whole = [real, ...spellings];
  const fromHome = whole.flatMap((path) =>
    home && path.startsWith(`${home}/`) ? ['~', '$HOME', '${HOME}'].map((name) => name + path.slice(home.length)) : [],
  );
  const all = [...whole, ...fromHome];
  const inFiles = whole.every((path) => path.split(/[/\\]/).length > 2) ? all : [];
  return { toCopy: replacing(all, copy), toReal: replacing([copy], real), inFiles };
}

function replacing(folders: string[], by: string): <Value>(value: Value) => Value {
  const escaped = folders.map((folder) => folder.replaceAll(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  // Not as part of a longer name, such as `/mnt/work/app`, `$(pwd)/work/app` or `/work/app.old` for `/work/app`.
  const pattern = new RegExp(
    String.raw`(?<![\p{L}\p{N}_.~@*)}-])(${escaped.join('|')})(?![\p{L}\p{N}_-]|\.[\p{L}\p{N}])`,
    'gu',
  );
  const inText = (_key: string, value: unknown): unknown =>
    typeof value === 'string' ? value.replaceAll(pattern, () => by) : value;
  return <Value>(value: Value) =>
    (typeof value === 'string' ? inText('', value) : JSON.parse(JSON.stringify(value), inText)) as Value;
}
