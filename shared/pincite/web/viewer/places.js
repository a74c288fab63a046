// A place is where the viewer can go: {document, version?, page?, start?, end?, region?, cells?}.
// It fits in a link's fragment. `cells` has a position in each cell to set apart, with commas between them.
const NUMBERS = ["version", "page", "start", "end"];
const SIDES = ["left", "top", "right", "bottom"];

/** A part of a page, as "left,top,right,bottom" in fractions of it. */
export const regionOf = (box) => SIDES.map((side) => box[side]).join();

/** The box of a place's region, or null if it has none that makes sense. */
export function boxOf({ page, region }) {
  const shares = region?.split(",").map(Number) ?? [];
  const [left, top, right, bottom] = shares;
  const isOnPage = shares.length === 4 && shares.every((share) => 0 <= share && share <= 1);
  return page && isOnPage && left < right && top < bottom ? { page_number: page, left, top, right, bottom } : null;
}

/** The place of a Citation, Source or Chunk. */
export function placeOf(item) {
  const { document_id: document, version, kind, boxes, query, start_position: start, end_position } = item;
  if (kind === "picture") return { document, version, page: boxes[0].page_number, region: regionOf(boxes[0]) };
  // A query's span has rows that it did not cover too.
  return { document, version, start, end: query ? start + 1 : end_position };
}

export function readPlace(parameters) {
  const document = parameters.get("document");
  if (!/^\w+$/.test(document ?? "")) return null;
  const numbers = NUMBERS.filter((name) => /^\d+$/.test(parameters.get(name)));
  const given = Object.fromEntries(numbers.map((name) => [name, Number(parameters.get(name))]));
  return { document, ...given, region: parameters.get("region"), cells: parameters.get("cells") };
}

/** The fields as a fragment, without those that are not set. */
export const fragment = (fields) =>
  `#${new URLSearchParams(Object.entries(fields).filter(([, v]) => v != null))}`;
