export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export const relevance = (share) => `Relevance ${(share * 100).toFixed(1)}%`;

/** [1, 2, 3, 7] as "pages 1-3, 7". */
export function pageList(pages) {
  const runs = [];
  for (const page of [...pages].sort((a, b) => a - b)) {
    if (runs.at(-1)?.[1] === page - 1) runs.at(-1)[1] = page;
    else runs.push([page, page]);
  }
  const ranges = runs.map(([first, last]) => (first === last ? first : `${first}-${last}`));
  return `${pages.length === 1 ? "page" : "pages"} ${ranges.join(", ")}`;
}

export const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** Whether the text holds every word typed into a filter, whatever their case and accents. */
export function matches(text, filter) {
  const plain = folded(text);
  return folded(filter)
    .split(/\s+/)
    .every((word) => plain.includes(word));
}

/** "a/b/c.pdf" is in "a/" and "a/b/". */
export const foldersOf = (name) => [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index + 1));

export const byName = (a, b) => a.name.localeCompare(b.name, undefined, { numeric: true });

/** The server counts code points; JavaScript's strings count UTF-16 units. Returns a converter for `text`. */
export function unitOffsets(text) {
  const offsets = [0];
  for (const character of text) offsets.push(offsets.at(-1) + character.length);
  return (position) => offsets[Math.max(0, Math.min(position, offsets.length - 1))];
}

export const lines = (text) =>
  text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
