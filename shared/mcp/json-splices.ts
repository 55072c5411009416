import { createScanner, type Node } from 'jsonc-parser';

/** Comments on the rest of a line belong to what stands before them. */
const COMMENTS_ON_LINE = /^(?:[ \t]*\/\*(?:(?!\*\/).)*\*\/)*(?:[ \t]*\/\/[^\r\n]*)?[ \t]*(?=\r|\n)/;

export function replaceNode(text: string, node: Node, value: unknown): string {
  return splice(text, node.offset, endOf(node), render(text, value, indentAt(text, node.offset)));
}

/** Appends to an object or an array, in the manner of what is already there. */
export function addChild(text: string, parent: Node, { name, value }: { name?: string; value: unknown }): string {
  const key = name === undefined ? '' : `${JSON.stringify(name)}: `;
  const last = parent.children?.at(-1);
  const { eol, unit } = layoutOf(text);
  if (last === undefined) {
    const inside = text.slice(parent.offset + 1, endOf(parent) - 1);
    if (name === undefined) return splice(text, parent.offset + 1, parent.offset + 1, JSON.stringify(value));
    const outer = indentAt(text, parent.offset);
    const at = parent.offset + 1 + inside.trimEnd().length;
    const closing = /[\r\n]\s*$/.test(inside) ? '' : eol + outer;
    return splice(text, at, at, `${eol}${outer}${unit}${key}${render(text, value, outer + unit)}${closing}`);
  }

  const trailingComma = commaAfter(text, endOf(last));
  const afterLast = trailingComma === null ? endOf(last) : trailingComma + 1;
  const restOfLine = startsLine(text, last.offset) ? COMMENTS_ON_LINE.exec(text.slice(afterLast))?.[0] : undefined;
  const indent = indentAt(text, last.offset);
  const at = afterLast + (restOfLine?.length ?? 0);
  const item =
    restOfLine === undefined
      ? ` ${key}${JSON.stringify(value)}`
      : `${eol}${indent}${key}${render(text, value, indent)}`;
  if (trailingComma !== null) return splice(text, at, at, `${item},`);
  return splice(splice(text, at, at, item), endOf(last), endOf(last), ',');
}

/** Removes a property or an element with one comma. Comments around it stay. */
export function removeChild(text: string, child: Node): string {
  const ownComma = commaAfter(text, endOf(child));
  if (ownComma !== null) return removeSpan(splice(text, ownComma, ownComma + 1, ''), child);

  const previous = child.parent?.children?.at(-2);
  const comma = previous ? commaAfter(text, endOf(previous)) : null;
  const without = removeSpan(text, child);
  return comma === null ? without : splice(without, comma, comma + 1, '');
}

export function layoutOf(text: string): { eol: string; unit: string } {
  return { eol: /\r\n|\n/.exec(text)?.[0] ?? '\n', unit: /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ' };
}

function removeSpan(text: string, node: Node): string {
  const [before, after] = [text.slice(0, node.offset), text.slice(endOf(node))];
  const restOfLine = /^[ \t]*\r?\n/.exec(after)?.[0];
  if (startsLine(text, node.offset)) {
    const indent = indentAt(text, node.offset);
    return restOfLine === undefined
      ? before + after.replace(/^ /, '')
      : before.slice(0, before.length - indent.length) + after.slice(restOfLine.length);
  }
  const isFirst = node.parent?.children?.[0] === node;
  return isFirst ? before + after.replace(/^ /, '') : before.replace(/ $/, '') + after;
}

function render(text: string, value: unknown, indent: string): string {
  const { eol, unit } = layoutOf(text);
  return JSON.stringify(value, null, unit).replaceAll('\n', eol + indent);
}

function commaAfter(text: string, offset: number): number | null {
  const scanner = createScanner(text, true);
  scanner.setPosition(offset);
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : null;
}

function startsLine(text: string, offset: number): boolean {
  return text.slice(lineStart(text, offset), offset).trim() === '';
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(lineStart(text, offset), offset))?.[0] ?? '';
}

function lineStart(text: string, offset: number): number {
  return text.lastIndexOf('\n', offset - 1) + 1;
}

function endOf(node: Node): number {
  return node.offset + node.length;
}

function splice(text: string, from: number, to: number, insert: string): string {
  return text.slice(0, from) + insert + text.slice(to);
}
