// A document without page images, drawn from its regions: headings, paragraphs, notes, grids and pictures.
import { h } from "../lib/dom.js";
import { unitOffsets } from "../lib/format.js";

const letters = (column) =>
  column ? letters(Math.floor((column - 1) / 26)) + String.fromCharCode(65 + ((column - 1) % 26)) : "";

/** `cells` has a position in each cell to set apart, and `pictures` an element for some regions. */
export function blockView(page, excerpt, cells, pictures) {
  const offsetOf = unitOffsets(page.text);
  const spanOf = (item) =>
    [item.start_position, item.end_position].map((position) => offsetOf(position - page.start_position));
  const [start, end] = excerpt ? spanOf(excerpt) : [0, 0];
  const meant = cells
    .filter((position) => page.start_position <= position && position < page.end_position)
    .map((position) => offsetOf(position - page.start_position));

  /** `text` stands at `offset` in the page. */
  function marked(text, offset) {
    const [from, to] = [start, end].map((position) => Math.max(0, position - offset));
    const quoted = text.slice(from, to);
    return [text.slice(0, from), quoted && h("mark", {}, quoted), text.slice(to)];
  }

  function tableCell(tag, text, offset, span) {
    const element = h(tag, { dir: "auto", ...span }, marked(text, offset));
    element.classList.toggle("meant", meant.some((at) => offset <= at && at < offset + text.length));
    return element;
  }

  function block(region) {
    const [from, to] = spanOf(region);
    const text = page.text.slice(from, to);
    if (region.table) return grid(region, text, from, tableCell);
    if (!text) return null;
    const line = page.line_number && page.line_number + page.text.slice(0, from).split("\n").length - 1;
    const label = region.rows.length ? letters(region.columns[0]) + region.rows[0] : line;
    const rank = region.type === "TITLE" ? `.level-${region.level}` : "";
    const attributes = { dir: "auto", "data-label": label };
    return h(`${rank ? "h3" : "p"}.${region.type.toLowerCase()}${rank}`, attributes, marked(text, from));
  }

  /** What was read in a picture follows it. */
  function withPicture(region) {
    const element = block(region);
    element?.classList.toggle("pictured", Boolean(region.picture));
    return [pictures.get(region), element];
  }

  return h("div.page-text.blocks", {}, page.regions.flatMap(withPicture));
}

/** The first column stays in sight while the others scroll. */
const roleOf = (column, span) => (column === 0 && !(span?.colspan > 1) ? ".label" : "");

function grid({ table, rows, columns }, text, start, tableCell) {
  const spans = new Map();
  for (const { row, column, last_row, last_column } of table.merged) {
    for (let down = row; down <= last_row; down++)
      for (let across = column; across <= last_column; across++) spans.set(`${down} ${across}`, null);
    spans.set(`${row} ${column}`, { rowspan: last_row - row + 1, colspan: last_column - column + 1 });
  }
  let offset = start;
  const lines = text.split("\n").map((line, row) => {
    const cells = line.split("\t").map((cell, column) => {
      const span = spans.get(`${row} ${column}`);
      const tag = cell && row < table.header_rows ? "th" : "td";
      const element = (span !== null || cell) && tableCell(tag + roleOf(column, span), cell, offset, span);
      offset += cell.length + 1;
      return element;
    });
    return h("tr", {}, rows.length > 0 && h("th.address", { scope: "row" }, String(rows[row])), cells);
  });
  const corner = () => rows.length > 0 && h("td.address");
  const columnName = (name, column) => h((name ? "th" : "td") + roleOf(column), { dir: "auto" }, name);
  const letter = (number, column) => h(`th.letter${roleOf(column)}`, {}, letters(number));
  const head = [
    rows.length > 0 && h("tr", {}, corner(), columns.map(letter)),
    lines.splice(0, table.header_rows),
    // A long table has its header only where it begins.
    !table.header_rows &&
      table.columns.some(Boolean) &&
      h("tr", {}, corner(), table.columns.map(columnName)),
  ];
  const element = h("table", {}, h("thead", {}, head), h("tbody", {}, lines));
  element.style.setProperty("--digits", String(rows.at(-1) ?? "").length);
  return element;
}
