import { distance } from 'fastest-levenshtein';
import { z } from 'zod';

export interface Mistake {
  path: (string | number)[];
  /** Names the place and says what is wrong there: `limits.silence: "soon" is not a duration; …`. */
  message: string;
}

type Issue = z.core.$ZodIssue;
type JsonSchema = z.core.JSONSchema.JSONSchema;

/** No known key comes near it, so the rest of a longer one says nothing. */
const MAX_KEY_LENGTH = 64;

/** Zod's issues in plain words. An unknown key is answered with the nearest known one. */
export function explainIssues(schema: z.ZodType, issues: Issue[]): Mistake[] {
  const shape = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
  // A misspelt key also makes the right one missing, and the misspelling is the better thing to say first.
  return issues
    .flatMap((issue) => closestBranch(issue))
    .toSorted((a, b) => Number(b.code === 'unrecognized_keys') - Number(a.code === 'unrecognized_keys'))
    .flatMap((issue) => explain(issue, shape));
}

export function nearest(word: string, known: string[]): string | undefined {
  const away = (candidate: string): number =>
    distance(word.slice(0, MAX_KEY_LENGTH).toLowerCase(), candidate.toLowerCase());
  return known.toSorted((a, b) => away(a) - away(b))[0];
}

/** Of a union's branches, the one that the writer evidently meant. */
function closestBranch(issue: Issue): Issue[] {
  if (issue.code !== 'invalid_union') return [issue];
  const strayKeys = (branch: Issue[]): string[] =>
    branch.flatMap((inner) => (inner.code === 'unrecognized_keys' && inner.path.length === 0 ? inner.keys : []));
  const objects = issue.errors.filter((branch) =>
    branch.every((inner) => inner.path.length > 0 || inner.code === 'unrecognized_keys'),
  );
  const isStrayEverywhere = (key: string): boolean => objects.every((branch) => strayKeys(branch).includes(key));
  const [best, second] = objects.toSorted((a, b) => strayKeys(a).length - strayKeys(b).length);
  if (best === undefined) return [issue];
  if (second === undefined || strayKeys(best).length < strayKeys(second).length) {
    return best.flatMap((inner) => closestBranch({ ...inner, path: [...issue.path, ...inner.path] }));
  }
  const keys = strayKeys(best).filter(isStrayEverywhere);
  return keys.length > 0 ? [{ code: 'unrecognized_keys', keys, path: issue.path, message: issue.message }] : [issue];
}

function explain(issue: Issue, shape: JsonSchema): Mistake[] {
  const path = issue.path.filter((step) => typeof step !== 'symbol');
  const place = path.length > 0 ? `${z.core.toDotPath(path)}: ` : '';
  if (issue.code !== 'unrecognized_keys') {
    return [
      { path, message: place + issue.message.replace(/^(Invalid input|Invalid option|Too small|Too big): /, '') },
    ];
  }
  const known = shapesAt([shape], path).flatMap((object) => Object.keys(object.properties ?? {}));
  return issue.keys.map((key) => {
    if (known.includes(key))
      return { path: [...path, key], message: `${place}"${key}" does not go with the other keys here` };
    const meant = nearest(key, known);
    const shown = key.length > MAX_KEY_LENGTH ? `${key.slice(0, MAX_KEY_LENGTH)}…` : key;
    const hint = meant === undefined ? '' : `; the nearest known one is "${meant}"`;
    return { path: [...path, key], message: `${place}unknown key ${JSON.stringify(shown)}${hint}` };
  });
}

function shapesAt(shapes: JsonSchema[], path: (string | number)[]): JsonSchema[] {
  const branches = shapes.flatMap((shape) => (shape.anyOf ? shapesAt(shape.anyOf, []) : [shape]));
  const [step, ...rest] = path;
  if (step === undefined) return branches;
  const inner = branches
    .map((shape) => (typeof step === 'number' ? shape.items : shape.properties?.[step]))
    .filter((shape): shape is JsonSchema => typeof shape === 'object' && !Array.isArray(shape));
  return shapesAt(inner, rest);
}
