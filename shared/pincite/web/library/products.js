import { button, failure, fill, h, icon, notice } from "../lib/dom.js";
import { byName, count, matches, pageList, relevance } from "../lib/format.js";

const SHOWN_PRODUCTS = 200;
const SHOWN_PAGES = 60;

/** Every product, each opening to its pages and linked chunks. */
export class Products {
  products = [];

  constructor(app) {
    this.app = app;
    const oninput = () => this.draw();
    this.filter = h("input.field", {
      type: "search",
      placeholder: "Filter",
      "aria-label": "Filter products",
      oninput,
    });
    this.total = h("p.muted", { role: "status" });
    this.list = h("div.entries");
    const header = h(
      "div.view-header",
      {},
      h("div.grow", {}, h("h2", { tabindex: -1 }, "Products"), this.total),
      this.filter,
    );
    this.element = h("section.view", { "aria-label": "Products" }, h("div.column", {}, header, this.list));
  }

  async refresh() {
    const { api } = this.app;
    try {
      const [products, documents] = await Promise.all([api.all("products"), api.all("documents")]);
      this.products = products.sort(byName);
      this.names = new Map(documents.map(({ id, name }) => [id, name]));
      this.draw();
    } catch (error) {
      this.products = [];
      this.filter.hidden = true;
      fill(this.total);
      fill(this.list, failure(error, () => this.refresh()));
    }
  }

  draw() {
    const words = ({ name, aliases, document_id }) =>
      [name, ...aliases, this.names.get(document_id)].join(" ");
    const found = this.products.filter((product) => matches(words(product), this.filter.value));
    const shown = found.slice(0, SHOWN_PRODUCTS);
    const advice = this.app.canWrite
      ? " Give a catalogue its products with the tag button in the library."
      : "";
    const total = count(this.products.length, "product");
    this.filter.hidden = !this.products.length;
    fill(this.total, shown.length < this.products.length ? `${shown.length} of ${total}` : total);
    fill(
      this.list,
      shown.map((product) => this.entry(product)),
      !this.products.length &&
        notice("info", "tag", `A product ties a name to its pages in a catalogue.${advice}`),
    );
  }

  entry(product) {
    const where = [
      this.names.get(product.document_id),
      pageList(product.pages),
      product.origin === "discovered" && "discovered",
    ];
    const review = product.needs_review && h("span.flag.partial", {}, icon("warning"), "Needs review");
    const title = h(
      "span.grow",
      {},
      h("bdi.name", {}, product.name),
      review,
      h("small.muted", {}, where.filter(Boolean).join(" · ")),
    );
    const body = h("div.product-body");
    const ontoggle = () => body.firstChild ?? this.showDetails(product, body);
    return h("details.product", { ontoggle }, h("summary.entry", {}, icon("tag"), title, icon("down")), body);
  }

  showDetails(product, body) {
    const { api, open, askAbout } = this.app;
    const document = product.document_id;
    const chunks = h("ul");
    let cursor = null;
    const rest = h("div");
    const loadMore = async () => {
      try {
        const page = await api.get("chunks", { product: product.id, document, cursor, limit: 20 });
        cursor = page.next_cursor;
        chunks.append(...page.items.map((linked) => chunkItem(linked, document, open)));
        fill(rest, cursor && more);
      } catch (error) {
        fill(rest, failure(error, loadMore));
      }
    };
    const more = button(".button", loadMore, "Show more chunks");
    const pages = product.pages
      .slice(0, SHOWN_PAGES)
      .map((page) => button(".pill", () => open({ document, page }), `page ${page}`));
    const ask = button(".button.primary", () => askAbout({ product }), icon("chat"), "Ask about this");
    const aliases =
      product.aliases.length > 0 && h("p.muted", {}, `Also called ${product.aliases.join(", ")}`);
    fill(
      body,
      aliases,
      h("div.row.wraps", {}, ask, pages),
      h("h3", {}, "Linked chunks, best first"),
      chunks,
      rest,
    );
    loadMore();
  }
}

function chunkItem({ chunk, link }, document, open) {
  const place = { document, start: chunk.start_position, end: chunk.end_position };
  const where = chunk.page_number
    ? `${chunk.is_slide ? "Slide" : "Page"} ${chunk.page_number}`
    : [chunk.section_name, chunk.cells ?? (chunk.line_number && `Line ${chunk.line_number}`)]
        .filter(Boolean)
        .join(" · ") || "Text";
  return h(
    "li.source",
    {},
    button(
      ".covers",
      () => open(place),
      where,
      " ",
      h("span.muted", {}, `· ${relevance(link.relevance_score)}`),
    ),
    link.mentioned && h("span.badge", {}, icon("check"), "Names it"),
    h("p.muted.clamped", { dir: "auto" }, chunk.content),
  );
}

/** Resolves to `{file}`, without one for discovery, or to false. */
export async function askForProductList(overlays, { name }) {
  const picker = h("input.field", { type: "file", accept: ".csv,.json" });
  const body = [
    h("label", {}, "A list with the columns name and pages, as CSV or JSON", picker),
    h("p.muted", {}, "Without a list, Pincite looks for products in the bookmarks, contents and headings."),
  ];
  const isConfirmed = await overlays.dialog({ title: `Products of ${name}`, body, confirm: "Set products" });
  return isConfirmed && { file: picker.files[0] };
}

export async function setProducts({ api, overlays }, { id, name }, file) {
  const headers = { "Content-Type": /\.json$/i.test(file?.name) ? "application/json" : "text/csv" };
  const { items } = await (file
    ? api.call("PUT", `documents/${id}/products`, { body: file, headers })
    : api.call("POST", `documents/${id}/products/discover`));
  overlays.toast(`${name} has ${count(items.length, "product")}.`);
}
