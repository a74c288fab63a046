// Marking the words that differ, within a quote.
import { fill, h } from "../lib/dom.js";
import { unitOffsets } from "../lib/format.js";

const TAGS = { before: "del", after: "ins" };

/** The spans of one side's differing words in its quote, in order and in UTF-16 units. */
function spansOf(change, side) {
  const { quote, start_position } = change[side];
  const offsetOf = unitOffsets(quote);
  return change.words
    .map((words) => words[`${side}_span`]?.map((position) => offsetOf(position - start_position)))
    .filter(Boolean)
    .sort(([a], [b]) => a - b);
}

/** The quote from `from` to `to`, as text and marks. */
export function markedQuote(change, side, from = 0, to = change[side].quote.length) {
  const { quote } = change[side];
  const pieces = [];
  let at = from;
  for (const span of spansOf(change, side)) {
    const [start, end] = [Math.max(span[0], at), Math.min(span[1], to)];
    if (start >= end) continue;
    pieces.push(quote.slice(at, start), h(TAGS[side], {}, quote.slice(start, end)));
    at = end;
  }
  return [...pieces, quote.slice(at, to)];
}

/** A page's text has the quote as a `mark` for each line or cell. `pageStart` is that page's position. */
export function markWithinMarks(view, change, side, pageStart) {
  const { quote, start_position } = change[side];
  let at = unitOffsets(quote)(pageStart - start_position);
  for (const mark of view.querySelectorAll("mark")) {
    const from = quote.indexOf(mark.textContent, at);
    if (from < 0) continue;
    at = from + mark.textContent.length;
    fill(mark, markedQuote(change, side, from, at));
  }
}

/** "Price: 4.50 → 4.80" */
export function byColumn({ column, column_before, before, after }) {
  const text = before && after ? `${before} → ${after}` : after ? `added ${after}` : `removed ${before}`;
  return `${column}${column_before && ` (was ${column_before})`}: ${text}`;
}
