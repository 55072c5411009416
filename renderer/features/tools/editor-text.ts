const LINE_END = /\r\n?|\n/;

/** The editor knows one kind of line end and no byte-order mark. */
export function toEditorText(fileText: string): string {
  return fileText.replace(/^\uFEFF/, '').replaceAll(/\r\n?/g, '\n');
}

export function toEditorOffset(fileText: string, offset: number): number {
  return toEditorText(fileText.slice(0, offset)).length;
}

/** The file with only the stretch that was typed over replaced, so that every other byte stays. */
export function fromEditorText(fileText: string, typed: string): string {
  const shown = toEditorText(fileText);
  const most = Math.min(shown.length, typed.length);
  let head = 0;
  while (head < most && shown[head] === typed[head]) head++;
  let tail = 0;
  while (tail < most - head && shown.at(-1 - tail) === typed.at(-1 - tail)) tail++;

  const inserted = typed.slice(head, typed.length - tail).replaceAll('\n', LINE_END.exec(fileText)?.[0] ?? '\n');
  return (
    fileText.slice(0, toFileOffset(fileText, head)) +
    inserted +
    fileText.slice(toFileOffset(fileText, shown.length - tail))
  );
}

function toFileOffset(fileText: string, editorOffset: number): number {
  let offset = fileText.startsWith('\uFEFF') ? 1 : 0;
  for (let seen = 0; seen < editorOffset; seen++) offset += fileText.startsWith('\r\n', offset) ? 2 : 1;
  return offset;
}
