// A citation of a table's rows, as cells.
import { folded } from "../lib/format.js";

const BAR = /(?<!\\)\|/;
const RULE = /^[\s|:-]*-[\s|:-]*$/;

const withoutMarkdown = (cell) =>
  cell.trim().replace(/^(\*\*?|__?|`)(.+)\1$/, "$2").replace(/\\([|$*_(-])/g, "$1");
const betweenBars = (line) => line.trim().replace(/^\||(?<!\\)\|$/g, "").split(BAR).map(withoutMarkdown);

/**
 * `{above, header, rows}`, where `rows` is null for prose. The header is the last line of `context`. Cells
 * have tabs between them, except in a text file, whose rows are quoted as they were typed.
 */
export function citedRows({ quote, context }) {
  const above = context.split("\n").filter(Boolean);
  const header = above.at(-1)?.includes("\t") ? above.pop().split("\t") : null;
  const lines = quote.split(/\r?\n/);
  let rows = null;
  if (quote.includes("\t")) rows = lines.map((line) => line.split("\t"));
  else if (lines.every((line) => (header ? BAR : /^\|.*\|\s*$/).test(line)))
    rows = lines.filter((line) => !RULE.test(line)).map(betweenBars);
  else if (header && lines.every((line) => line.split(/ {2,}/).length === header.length))
    rows = lines.map((line) => line.split(/ {2,}/));
  return { above, header, rows };
}

/** Words and whole figures, without signs or group marks. */
const wordsOf = (text) => folded(text).replace(/(?<=\d),(?=\d{3})/g, "").match(/\d+(\.\d+)?|\p{L}+/gu) ?? [];
const holds = (text, words) => ` ${wordsOf(text).join(" ")} `.includes(` ${words.join(" ")} `);

/**
 * The columns of a cited row that the answer is about: those whose cells its claims state and the question
 * does not. Of several, those whose headers have most of the question's words. It only guides the eye.
 */
export function meantColumns(citation, { claims }, question) {
  const { header, rows } = citedRows(citation);
  if (rows?.length !== 1) return [];
  const own = claims.filter(({ citations }) => citations.includes(citation.number));
  const said = own.map(({ text }) => text.replace(/\[\d+\]/g, "")).join("\n");
  const asked = new Set(wordsOf(question));
  const cells = rows[0].map((cell, column) => ({
    column,
    words: wordsOf(cell),
    score: new Set(wordsOf(header?.[column] ?? "").filter((word) => asked.has(word))).size,
  }));
  const filled = cells.slice(1).filter(({ words }) => words.length && !holds(question, words));
  const stated = filled.filter(({ words }) => holds(said, words));
  // A claim may round its figure, or word it otherwise.
  const likely = stated.length ? stated : filled.filter(({ score }) => score);
  const best = Math.max(...likely.map(({ score }) => score));
  const meant = likely.filter(({ score }) => score === best);
  return meant.length > 1 && meant.length === filled.length ? [] : meant.map(({ column }) => column);
}

/** Where those cells begin in the document, as the `cells` of a place. Only a grid has cells to set apart. */
export function cellPositions({ quote, start_position }, columns) {
  if (!quote.includes("\t")) return null;
  const lengths = quote.split("\t").map((cell) => [...cell].length + 1);
  const startOf = (column) => lengths.slice(0, column).reduce((sum, length) => sum + length, start_position);
  return columns.map(startOf).join() || null;
}
