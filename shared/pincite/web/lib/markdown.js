// Markdown as DOM nodes. marked only reads the structure; its HTML renderer is never used.
import { Marked } from "../vendor/marked.js";
import { h } from "./dom.js";
import { FORMULA, formula } from "./formulas.js";

// Links, images and HTML are not recognised at all, so they stay the text that they are.
const IGNORED = ["autolink", "def", "html", "link", "reflink", "tag", "url"];
const reader = new Marked({
  breaks: true,
  tokenizer: Object.fromEntries(IGNORED.map((rule) => [rule, () => {}])),
});

// In place of each formula, the lexer gets its number between two private characters.
// Any such character in the source is hidden in the same way.
const HIDDEN = new RegExp(`${FORMULA.source}|\uf8f0`, "gu");
const STAND_IN = /\uf8f0(\d+)\uf8f0/g;

/** `decorate(text, offset)` makes the nodes for a run of plain text that stands at `offset` in `source`. */
export function markdown(source, decorate = (text) => text) {
  const hidden = [];
  const lexed = source.replace(HIDDEN, (text) => `\uf8f0${hidden.push(text) - 1}\uf8f0`);
  const restored = (text) => text.replace(STAND_IN, (_, index) => hidden[index]);
  let cursor = 0;

  // Tokens carry no offsets, but they come in the order of the source.
  function advance(text) {
    const found = source.indexOf(text, cursor);
    const offset = found < 0 ? cursor : found;
    if (found >= 0) cursor = found + text.length;
    return offset;
  }

  // The source may hold more than a token does: an indent after a newline, a backslash before a cell's "|".
  const runs = (text) => text.split(/(?<=\n)|(?=\|)/).map((run) => decorate(run, advance(run)));
  const plain = (text) =>
    text.split(STAND_IN).map((part, at) => (at % 2 ? unhidden(hidden[part]) : runs(part)));

  function unhidden(text) {
    const start = advance(text);
    return text === "\uf8f0" ? text : formula(text, (part, offset) => decorate(part, start + offset));
  }

  const all = (tokens) => tokens.map(node);
  const row = (tag, cells) =>
    h(
      "tr",
      {},
      cells.map((cell) => h(tag, { "data-align": cell.align }, all(cell.tokens))),
    );

  function node(token) {
    switch (token.type) {
      case "space":
        return null;
      case "br":
      case "hr":
        return h(token.type);
      case "paragraph":
        return h("p", {}, all(token.tokens));
      case "heading":
        return h("h3", {}, all(token.tokens));
      case "blockquote":
      case "em":
      case "strong":
        return h(token.type, {}, all(token.tokens));
      case "list":
        return h(token.ordered ? "ol" : "ul", { start: token.ordered && token.start }, all(token.items));
      case "list_item":
        return h("li", {}, all(token.tokens));
      case "table": {
        const table = h("table", {}, h("thead", {}, row("th", token.header)));
        table.append(
          h(
            "tbody",
            {},
            token.rows.map((cells) => row("td", cells)),
          ),
        );
        return h("div.scrolls", { tabindex: 0 }, table);
      }
      case "code":
        advance(restored(token.text));
        return h("pre.scrolls", { tabindex: 0 }, restored(token.text));
      case "codespan":
        advance(restored(token.raw));
        return h("code", {}, restored(token.text));
      case "del": // "~5 to~10" is a range, not a deletion
        return token.raw.startsWith("~~") ? h("del", {}, all(token.tokens)) : plain(token.raw);
      case "escape":
        advance(token.raw);
        return token.text;
      default:
        return token.tokens ? all(token.tokens) : plain(token.raw);
    }
  }

  return all(reader.lexer(lexed));
}
