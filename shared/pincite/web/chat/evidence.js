// What stands under an answer: its quotes, its pages, and everything that the search found.
import { button, h, icon } from "../lib/dom.js";
import { count, relevance } from "../lib/format.js";
import { placeOf } from "../viewer/places.js";
import { citedRows } from "./cited-rows.js";
import { picturedRegion } from "./pictured.js";

const LEAST_SHOWN_RELEVANCE = 0.01;

/** "guide.pdf (pages 1-2) · Relevance 87.5%", in three parts that each stay on one line where they can. */
function heading({ filename, reference, relevance: share, query }) {
  const place = reference.slice(filename.length).trim();
  // Only search results have a relevance. What a tool read, saw or queried has none.
  const isRanked = share >= LEAST_SHOWN_RELEVANCE && !query;
  return [
    h("bdi", {}, filename),
    " ",
    h("span", {}, place, isRanked && " ·"),
    isRanked && [" ", h("span.muted", {}, relevance(share))],
  ];
}

/** `meant` has the columns of a quoted row to set apart. */
export function citationCard(api, citation, meant, open, votes) {
  const number = h("span.chip", {}, String(citation.number));
  const opener = button(".covers", open, heading(citation));
  const header = h("div.citation-header", {}, number, h("div.grow", {}, opener), votes);
  const body = citation.kind === "picture" ? picturedRegion(api, citation) : quotation(citation, meant, open);
  return h("li.citation", { "data-citation": citation.number }, header, body);
}

function quotation(citation, meant, open) {
  const { quote, context, query } = citation;
  if (query) {
    const covered = `A query over ${query.covered.toLocaleString()} of the ${query.total.toLocaleString()} rows:`;
    return [h("p.muted", {}, covered), h("blockquote.clamped", { dir: "ltr" }, h("code", {}, query.sql))];
  }
  const { above, header, rows } = citedRows(citation);
  if (!rows) {
    const place = context.replaceAll("\n", " · ").replaceAll("\t", " | ").trim();
    return [place && h("p.muted.clamped", {}, place), h("blockquote.clamped", { dir: "auto" }, quote)];
  }
  const head = header && h("thead", {}, h("tr", {}, header.map((name) => h(name ? "th" : "td", {}, name))));
  const cell = (text, column) => h(meant.includes(column) ? "td.meant" : "td", {}, text);
  const body = rows.filter((row) => String(row) !== String(header)).map((row) => h("tr", {}, row.map(cell)));
  // The last line above the header is where the row stands, so it must not be clamped away.
  const lines = above.map((line) => h("p.muted.clamped", {}, line));
  const table = h("table", {}, head, h("tbody", {}, body));
  // The table lies above the button that covers the card, so that its figures can be selected.
  const onclick = () => getSelection().isCollapsed && open();
  return [lines, h("div.scrolls.quoted-rows", { tabindex: 0, onclick }, table)];
}

/** The pages that the reference preference asks for, where they are not just those of the citations. */
export function pageLinks(answer, open) {
  const pagesOf = ({ page_number, page_end }) =>
    page_number
      ? Array.from({ length: (page_end ?? page_number) - page_number + 1 }, (_, i) => page_number + i)
      : [];
  const keys = (items, pages) => [
    ...new Set(items.flatMap((i) => pages(i).map((page) => `${i.document_id} ${page}`))),
  ];
  const listed = keys(answer.cited_pages, ({ pages }) => pages).sort();
  if (!listed.length || listed.join() === keys(answer.citations, pagesOf).sort().join()) return null;
  const rows = answer.cited_pages.map(({ document_id, filename, pages, attachment, pages_before, version: own }) => {
    const places = [...answer.sources, ...answer.citations];
    const version = own ?? places.find((place) => place.document_id === document_id)?.version;
    const links = pages.map((page) =>
      button(".pill", () => open({ document: document_id, version, page }), `page ${page - pages_before}`),
    );
    return h("li.row.wraps", {}, h("bdi.muted", {}, filename, attachment && `/${attachment}`), links);
  });
  return h("ul.page-links", { "aria-label": "Pages" }, rows);
}

/** Lists what was searched for. The first is the question itself. */
export function searchList(searches) {
  const items = searches.slice(1).map((text) => h("li", { dir: "auto" }, `“${text}”`));
  return items.length > 0 && h("ul.searches.muted", { "aria-label": "Searches" }, items);
}

export function sourceList({ sources, searches }, open) {
  if (!sources.length) return null;
  const item = (source) =>
    h(
      "li.source",
      {},
      button(".covers", () => open(placeOf(source)), heading(source)),
      source.cited && h("span.badge", {}, icon("check"), "Cited"),
      h("p.muted.clamped", { dir: "auto" }, source.content),
    );
  const summary = h("summary", {}, `${count(sources.length, "source")} searched`);
  return h("details.sources", {}, summary, searchList(searches), h("ul", {}, sources.map(item)));
}
