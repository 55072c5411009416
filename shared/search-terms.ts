/** A quote counts only around whole words, so that `"name":` is found as typed. A phrase being typed is still open. */
const TERM = /"([^"]+)(?:"(?!\S)|$)|\S+/g;

/** The words and quoted phrases of a search. A hit has all of them, in any order. */
export function searchTerms(text: string): string[] {
  const terms = [...text.matchAll(TERM)].map(([word, phrase]) => (phrase ?? word).trim());
  return terms.filter((term) => term !== '');
}
