// A place is where the viewer can go: {document, version?, page?, start?, end?}. It fits in a link's fragment.
const NUMBERS = ["version", "page", "start", "end"];

/** The place of a Citation, Source or Chunk. */
export const placeOf = (item) => ({
  document: item.document_id,
  version: item.version,
  start: item.start_position,
  // A query's span has rows that it did not cover too.
  end: item.query ? item.start_position + 1 : item.end_position,
});

export function readPlace(parameters) {
  const document = parameters.get("document");
  if (!/^\w+$/.test(document ?? "")) return null;
  const numbers = NUMBERS.filter((name) => /^\d+$/.test(parameters.get(name)));
  return { document, ...Object.fromEntries(numbers.map((name) => [name, Number(parameters.get(name))])) };
}

/** The fields as a fragment, without those that are not set. */
export const fragment = (fields) =>
  `#${new URLSearchParams(Object.entries(fields).filter(([, v]) => v != null))}`;
