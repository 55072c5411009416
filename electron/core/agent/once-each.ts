/** Given the whole list each time, it tells only of what was not in the last one. */
export function onceEach(tell: (text: string) => void): (texts: string[]) => void {
  let told: string[] = [];
  return (texts) => {
    for (const text of texts) if (!told.includes(text)) tell(text);
    told = texts;
  };
}
