// A place is where the viewer can go: {document, version?, page?, start?, end?, picture?, region?, cells?}.
// It fits in a link's fragment. `cells` has a position in each cell to set apart, with commas between them.
const NUMBERS = ["version", "page", "start", "end"];
const SIDES = ["left", "top", "right", "bottom"];

/** A part of a page or a picture, as "left,top,right,bottom" in fractions of it. */
export const regionOf = (box) => SIDES.map((side) => box[side]).join();

/** The box of a place's region, or null if it has none that makes sense. */
export function boxOf({ page, picture, region }) {
  const shares = region?.split(",").map(Number) ?? [];
  const [left, top, right, bottom] = shares;
  const isOnPage = shares.length === 4 && shares.every((share) => 0 <= share && share <= 1);
  const isBox = (page || picture) && isOnPage && left < right && top < bottom;
  return isBox ? { page_number: page, picture, left, top, right, bottom } : null;
}

/** The place of a Citation, Source or Chunk. */
export function placeOf(item) {
  const { document_id: document, version, kind, boxes, query, start_position: start, end_position } = item;
  if (kind === "picture") {
    const [box] = [...boxes, ...item.picture_boxes];
    const page = item.page_number ? { page: item.page_number } : { start };
    return { document, version, ...page, picture: box.picture, region: regionOf(box) };
  }
  // A query's span includes rows that it did not cover, so only its start is shown.
  return { document, version, start, end: query ? start + 1 : end_position };
}

export function readPlace(parameters) {
  const document = parameters.get("document");
  if (!/^\w+$/.test(document ?? "")) return null;
  const numbers = NUMBERS.filter((name) => /^\d+$/.test(parameters.get(name)));
  const given = Object.fromEntries(numbers.map((name) => [name, Number(parameters.get(name))]));
  const [picture, region, cells] = ["picture", "region", "cells"].map((name) => parameters.get(name));
  return { document, ...given, picture, region, cells };
}

/** The fields as a fragment, without those that are not set. */
export const fragment = (fields) =>
  `#${new URLSearchParams(Object.entries(fields).filter(([, v]) => v != null))}`;
