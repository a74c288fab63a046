// The two ways to show a page: its picture with boxes over the quote, or its text with the quote marked.
import { passwordHeader } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { unitOffsets } from "../lib/format.js";

const WIDTHS = [800, 1200, 1600, 2400, 3200];
const KEPT_PICTURES = 12;

/** Fetches page pictures with the caller's token, and keeps the last few. */
export class Pictures {
  kept = new Map();
  passwords = new Map();

  constructor(api) {
    this.api = api;
  }

  get({ document_id, version }, page, pixels) {
    const width = WIDTHS.find((step) => step >= pixels) ?? WIDTHS.at(-1);
    return this.fetch(document_id, `pages/${page}/image`, { version, width });
  }

  /** Fetches a picture within a file that has no page images. */
  inner({ document_id, version }, id) {
    return this.fetch(document_id, `pictures/${id}`, { version });
  }

  fetch(document, path, query) {
    const key = [document, path, ...Object.values(query)].join();
    const headers = passwordHeader(this.passwords.get(document));
    const picture =
      this.kept.get(key) ??
      this.api.fetch("GET", `documents/${document}/${path}`, { query, headers }).then((response) => response.blob());
    picture.catch(() => this.kept.delete(key));
    this.kept.delete(key);
    this.kept.set(key, picture);
    if (this.kept.size > KEPT_PICTURES) this.kept.delete(this.kept.keys().next().value);
    return picture;
  }
}

/**
 * `boxes` are words, which are coloured, and `leading` those before them, which are only kept in sight.
 * A `region` is framed, since a chart's colours carry meaning.
 */
export async function pictureView(picture, description, { boxes, leading, region }) {
  const image = h("img", { src: URL.createObjectURL(picture), alt: description });
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const layer = [
    boxes.map((box) => laidOver(box, h("div.highlight"))),
    leading.map((box) => laidOver(box, h("div.leading"))),
    region && laidOver(region, h("div.region")),
  ];
  return h("div.page-picture", {}, image, h("div.highlights", {}, layer));
}

export function laidOver({ left, top, right, bottom }, element) {
  const shares = { left, top, width: right - left, height: bottom - top };
  for (const [side, share] of Object.entries(shares)) element.style[side] = `${share * 100}%`;
  return element;
}

export function textView(page, excerpt) {
  const offsetOf = unitOffsets(page.text);
  const span = excerpt ? [excerpt.start_position, excerpt.end_position] : [0, 0];
  const [start, end] = span.map((position) => offsetOf(position - page.start_position));
  let offset = 0;
  const lines = page.text.split(/(?<=\n)/).map((whole, index) => {
    const line = whole.replace(/\r?\n$/, "");
    const [from, to] = [start, end].map((position) => Math.max(0, position - offset));
    const quoted = line.slice(from, to);
    offset += whole.length;
    const text = h(
      "span",
      { dir: "auto" },
      line.slice(0, from),
      quoted && h("mark", {}, quoted),
      line.slice(to),
    );
    return h("div.line", { "data-line": page.line_number && page.line_number + index }, text);
  });
  return h("div.page-text", {}, page.text ? lines : h("p.muted", {}, "No text was read on this page."));
}
