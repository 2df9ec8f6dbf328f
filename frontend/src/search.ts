/** Ranks what the reader searches for, in lists that may hold thousands. */

export interface Searchable {
  title: string;
  /** Searched too, but a match here counts for less. */
  detail?: string;
}

/** Lower is better: the title itself, its start, a word in it, any part, then the detail. */
function distance({ title, detail = "" }: Searchable, words: string[]): number | undefined {
  const name = title.toLowerCase();
  const whole = `${name} ${detail.toLowerCase()}`;
  if (!words.every((word) => whole.includes(word))) return undefined;
  const phrase = words.join(" ");
  if (name === phrase || name === `${phrase}()`) return 0;
  if (name.startsWith(phrase)) return 1;
  if (` ${name}`.includes(` ${phrase}`) || name.includes(`_${phrase}`)) return 2;
  return words.every((word) => name.includes(word)) ? 3 : 4;
}

/** The items that hold every word of the query, best first. Equals keep their order. */
export function search<Item extends Searchable>(items: Item[], query: string): Item[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return items;
  return items
    .flatMap((item) => {
      const far = distance(item, words);
      return far === undefined ? [] : [{ item, far }];
    })
    .sort((one, other) => one.far - other.far)
    .map(({ item }) => item);
}

export function matchesWords(text: string, query: string): boolean {
  const lower = text.toLowerCase();
  return query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => lower.includes(word));
}
