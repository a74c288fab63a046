import { button, fill, h, icon, iconButton, notice } from "../lib/dom.js";
import { byName, count, foldersOf, matches, pageList } from "../lib/format.js";
import { describing } from "../library/metadata.js";
import { Conditions } from "./conditions.js";

const SHOWN_CHOICES = 100;
const SHOWN_PILLS = 3;
const PAGE_RANGES = String.raw`[\s,]*([1-9]\d*(\s*[\-–]\s*[1-9]\d*)?(\s*,[\s,]*|\s*$))*`;

const pagesInWords = (pages) => (/^\d+$/.test(pages) ? `page ${pages}` : `pages ${pages}`);
const composed = (name) => name.normalize("NFC");

/** A test of whether a name, id or folder is in the library. */
function presenceIn(library) {
  const present = new Set(library.flatMap(({ id, name }) => [id, name, ...foldersOf(name)].map(composed)));
  return (name) => present.has(composed(name));
}

function checkOrder(pages) {
  for (const [range, first, last] of pages.matchAll(/(\d+)\s*[-–]\s*(\d+)/g))
    if (Number(first) > Number(last)) throw new Error(`The pages ${range} run backwards.`);
}

function listed(names) {
  const more = names.length - SHOWN_PILLS;
  return names.slice(0, SHOWN_PILLS).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

/** What a question was asked of, unless that was everything. */
export function scopeLine({ documents = [], product, where = [], pages }) {
  if (!product && !documents.length && !where.length && !pages) return null;
  const places = product ? product.name : listed(documents) || "documents";
  const names = where.length ? `${places} with ${where.join(" and ")}` : places;
  return h(
    "p.asked-of.muted",
    {},
    icon(product ? "tag" : "file"),
    h("span", {}, "Asked of ", pages && `${pagesInWords(pages)} of `, h("bdi", {}, names)),
  );
}

/** What the next question is asked of: everything, some documents and folders, a product, or some pages. */
export class Scope {
  constructor(app) {
    this.app = app;
    this.element = h("div.row.wraps.grow");
    this.notice = h("div.scope-notice", { role: "status" });
    this.set({});
  }

  /** True if the site around a widget chose the scope. Its visitors neither see nor change it. */
  get isFixed() {
    return this.element.hidden;
  }

  get shown() {
    const { documents, product, where, pages } = this;
    return this.isFixed ? {} : { documents, product, where, pages };
  }

  /** `documents` holds names and folders; `product` is a Product or just `{name}`. */
  set({ documents = [], product = null, where = [], pages = null }) {
    Object.assign(this, { documents, product, where, pages });
    fill(this.notice);
    const pill = (name, text, rest) => {
      const remove = iconButton("close", `Stop asking about ${text}`, () => {
        this.set({ documents, product, where, pages, ...rest });
        this.opener.focus();
      });
      return h("span.pill.chosen", {}, icon(name), h("bdi", {}, text), remove);
    };
    const pills =
      documents.length > SHOWN_PILLS
        ? pill("file", count(documents.length, "document"), { documents: [] })
        : documents.map((name) => pill("file", name, { documents: documents.filter((other) => other !== name) }));
    this.opener ??= button(
      ".pill",
      this.app.overlays.reporting(() => this.choose()),
    );
    const conditions = where.map((each) => pill("text", each, { where: where.filter((other) => other !== each) }));
    const isNarrowed = product || documents.length || where.length || pages;
    fill(this.opener, icon("folder"), isNarrowed ? "Change" : "All documents", icon("down"));
    fill(
      this.element,
      this.opener,
      pills,
      product && pill("tag", product.name, { product: null }),
      pages && pill("copy", pagesInWords(pages), { pages: null }),
      conditions,
    );
  }

  get request() {
    const { documents, product, where, pages } = this;
    // A product's id need be unique only within its document.
    if (product?.document_id) return { documents: [product.document_id], product: product.id, where, pages };
    return { documents, product: product?.name, where, pages };
  }

  /**
   * Resolves to what `ask(fields)` does. A visitor cannot mend a site's choice, so if some of its documents
   * are gone, the others are asked. The choice itself stays, since they may come back.
   */
  async askOf(ask) {
    const { request, isFixed } = this;
    try {
      return await ask(request);
    } catch (error) {
      if (!isFixed || error.status !== 404 || !request.documents.length) throw error;
      const documents = request.documents.filter(presenceIn(await this.app.api.all("documents")));
      if (documents.length === request.documents.length) throw error;
      if (!documents.length) throw new Error("The documents of this chat are not available.");
      return ask({ ...request, documents });
    }
  }

  /** Drops whatever is no longer among the library's documents, and says so. */
  dropRemoved(library) {
    const { documents, product } = this;
    const isThere = presenceIn(library);
    const gone = documents.filter((name) => !isThere(name));
    if (product?.document_id && !isThere(product.document_id)) this.leave([product.name], {});
    else if (gone.length) this.leave(gone, { documents: documents.filter((name) => !gone.includes(name)) });
  }

  /** Asks the server which of the chosen documents still exist. */
  async check() {
    const { api } = this.app;
    if (!this.isFixed) this.dropRemoved(await api.all("documents"));
    const { product } = this;
    if (!product?.document_id) return;
    await api
      .get(`products/${encodeURIComponent(product.id)}`, { document: product.document_id })
      .catch((error) => {
        if (error.status !== 404) throw error;
        if (this.product === product) this.leave([product.name], {});
      });
  }

  leave(gone, rest) {
    // Pages that were chosen of one document mean nothing in all the others.
    this.set({ ...rest, where: this.where, pages: rest.documents?.length ? this.pages : null });
    const now = this.documents.length ? "the rest" : "all documents";
    const text = `No longer in the library: ${listed(gone)}. Questions are now asked of ${now}.`;
    fill(this.notice, notice("warning", "warning", text));
  }

  async choose() {
    const { api, overlays } = this.app;
    const [documents, products] = await Promise.all([api.all("documents"), api.all("products")]);
    this.dropRemoved(documents);
    const names = new Map(documents.map(({ id, name }) => [id, name]));
    const ready = documents.filter(({ status }) => status === "ready");
    const chosen = new Set(this.documents);
    // Only so many are shown: those that are ticked first, and the outer folders before the inner.
    const depth = ({ name }) => (name.endsWith("/") ? foldersOf(name).length : 0);
    const order = (a, b) => chosen.has(b.name) - chosen.has(a.name) || depth(a) - depth(b) || byName(a, b);
    const folderNames = new Set(ready.flatMap(({ name }) => foldersOf(name)));
    const [folders, files] = [[...folderNames].map((name) => ({ name })).sort(order), ready.sort(order)];
    let { product } = this;

    const choice = (type, checked, onchange, ...label) =>
      h(
        "label.choice",
        {},
        h("input", { type, name: type, checked, onchange }),
        h("span.grow", {}, ...label),
      );
    const untick = (type) =>
      list.querySelectorAll(`[type=${type}]`).forEach((input) => (input.checked = false));
    const placeChoice = ({ name }) => {
      const toggle = () => {
        if (!chosen.delete(name)) chosen.add(name);
        product = null;
        untick("radio");
      };
      return choice("checkbox", chosen.has(name), toggle, h("bdi", {}, name));
    };
    const productChoice = (item) => {
      const pick = () => {
        product = item;
        chosen.clear();
        untick("checkbox");
      };
      const picked = item.id === product?.id && item.document_id === product.document_id;
      const where = h("small.muted", {}, `${names.get(item.document_id)}, ${pageList(item.pages)}`);
      return choice("radio", picked, pick, h("bdi", {}, item.name), where);
    };
    const group = (legend, items, toChoice) => {
      const found = items.filter((item) => matches(describing(item), filter.value));
      const more =
        found.length > SHOWN_CHOICES &&
        h("p.muted", {}, `${found.length - SHOWN_CHOICES} more: type to find them.`);
      return (
        found.length > 0 &&
        h("fieldset", {}, h("legend", {}, legend), found.slice(0, SHOWN_CHOICES).map(toChoice), more)
      );
    };
    const draw = () => {
      fill(
        list,
        group("Folders", folders, placeChoice),
        group("Documents", files, placeChoice),
        group("Or one product", products.sort(byName), productChoice),
      );
      if (!list.firstChild) fill(list, h("p.muted", {}, "Nothing matches."));
    };
    const conditions = new Conditions(api, documents, this.where);
    const filter = h("input.field", {
      type: "search",
      placeholder: "Filter",
      "aria-label": "Filter",
      oninput: draw,
      // Enter would apply the dialog before anything that was found has been chosen.
      onkeydown: (event) => event.key === "Enter" && event.preventDefault(),
    });
    const list = h("div.choices");
    draw();
    const pages = h("input.field", {
      value: this.pages,
      pattern: PAGE_RANGES,
      placeholder: "All, or as in 24-29, 31",
      title: "Page numbers and ranges, as in 24-29, 31",
    });
    const body = [filter, list, h("label", {}, "Only these pages", pages), conditions.element];
    const action = () => {
      checkOrder(pages.value);
      return conditions.check();
    };
    if (await overlays.dialog({ title: "Ask about", body, confirm: "Apply", action })) {
      this.set({ documents: [...chosen], product, where: conditions.where, pages: pages.value.trim() || null });
    }
  }
}
