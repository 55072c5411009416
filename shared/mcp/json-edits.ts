import type { Node } from 'jsonc-parser';
import { addChild, removeChild, replaceNode } from './json-splices.ts';
import { isRecord, memberOf, membersOf, nodeAt, parseJsonTree, valueOf, type JsonPath } from './json-tree.ts';

/**
 * Gives an existing place a new value, and touches only the bytes of what differs.
 * jsonc-parser's own `modify` reformats neighbouring lines and drops comments.
 */
function updateValue(text: string, path: JsonPath, wanted: unknown): string {
  const node = requireNode(text, path);
  const current = valueOf(node);
  if (JSON.stringify(current) === JSON.stringify(wanted)) return text;
  if (isRecord(current) && isRecord(wanted)) return updateObject(text, path, current, wanted);
  if (Array.isArray(current) && Array.isArray(wanted)) return updateArray(text, path, current, wanted);
  return replaceNode(text, node, wanted);
}

/** Adds the key where it is missing. */
export function setMember(text: string, path: JsonPath, name: string, value: unknown): string {
  const parent = requireNode(text, path);
  return memberOf(parent, name) ? updateValue(text, [...path, name], value) : addChild(text, parent, { name, value });
}

/** Removes every member of this name, or an earlier twin would come to life. */
export function removeMember(text: string, path: JsonPath, name: string): string {
  const member = memberOf(requireNode(text, path), name);
  return member ? removeMember(removeChild(text, member.property), path, name) : text;
}

export function renameMember(text: string, path: JsonPath, from: string, to: string): string {
  const twins = membersOf(requireNode(text, path)).filter(({ name }) => name === from);
  return twins.reduceRight((renamed, { key }) => replaceNode(renamed, key, to), text);
}

function updateObject(text: string, path: JsonPath, current: object, wanted: Record<string, unknown>): string {
  const entries = Object.entries(wanted).filter(([, value]) => value !== undefined);
  const dropped = Object.keys(current).filter((name) => !entries.some(([kept]) => kept === name));
  const added = entries.reduce((edited, [name, value]) => setMember(edited, path, name, value), text);
  return dropped.reduce((edited, name) => removeMember(edited, path, name), added);
}

function updateArray(text: string, path: JsonPath, current: unknown[], wanted: unknown[]): string {
  const isKept = (index: number): boolean => JSON.stringify(current[index]) === JSON.stringify(wanted[index]);
  if (current.length > wanted.length) {
    const index = current.findIndex((_, at) => at >= wanted.length || !isKept(at));
    return updateArray(
      removeChild(text, requireNode(text, [...path, index])),
      path,
      current.toSpliced(index, 1),
      wanted,
    );
  }
  return wanted.reduce<string>(
    (edited, value, index) =>
      index < current.length
        ? updateValue(edited, [...path, index], value)
        : addChild(edited, requireNode(edited, path), { value }),
    text,
  );
}

export function requireNode(text: string, path: JsonPath): Node {
  const node = nodeAt(parseJsonTree(text).root, path);
  if (node === undefined) throw new Error(`Nothing to edit at ${JSON.stringify(path)}`);
  return node;
}
