import { button, failure, fill, h, iconButton, notice, repeatButton } from "../lib/dom.js";
import { byName } from "../lib/format.js";
import { fragment } from "../viewer/places.js";
import { SideViewer } from "./side.js";
import { versionOptions } from "./versions.js";
import { byColumn, markedQuote } from "./words.js";

const CHANGES_AT_ONCE = 100;
const SIDES = ["before", "after"];

/** Lists what changed between two versions. The address has `old`, `new`, `figures` and the open `change`. */
export class Comparing {
  /** The result so far, and how many of its changes are listed. */
  comparison = null;
  listed = 0;

  constructor(app) {
    this.api = app.api;
    const choice = (name) => h("select.field", { onchange: (event) => this.choose({ [name]: event.target.value }) });
    this.choices = { old: choice("old"), new: choice("new") };
    const onchange = () => this.choose({ figures: this.figures.checked ? 1 : null });
    this.figures = h("input", { type: "checkbox", onchange });
    this.summary = h("div.compare-summary", { role: "status" });
    this.list = h("div.changes");
    const listMore = app.overlays.reporting(() => this.listUpTo(this.listed + CHANGES_AT_ONCE));
    this.more = Object.assign(button(".button", listMore, "Show more"), { hidden: true });
    const overview = h(
      "div.compare-list",
      {},
      h("div.view-header", {}, h("h2", { tabindex: -1 }, "Compare")),
      h("label", {}, "Old", this.choices.old),
      h("label", {}, "New", this.choices.new),
      h("label.row.wraps", {}, this.figures, "Only figures and dates"),
      this.summary,
      this.list,
      this.more,
    );
    this.element = h("section.view.comparing", { "aria-label": "Compare" }, overview, this.buildDetail(app));
    addEventListener("popstate", () => !this.element.hidden && this.asked.view === "compare" && this.follow());
  }

  buildDetail(app) {
    const close = () => this.go({ change: null });
    const step = (by) => () => {
      const change = this.opened + by;
      if (1 <= change && change <= this.total) this.go({ change }, "replaceState");
    };
    this.viewers = SIDES.map((side) => new SideViewer(app, side, close));
    this.place = h("p.grow");
    this.steps = [repeatButton("left", "Previous change", step(-1)), repeatButton("right", "Next change", step(1))];
    const header = h("div.row.change-header", {}, this.place, this.steps, iconButton("close", "Close the change", close));
    const sides = h("div.sides", {}, ...this.viewers.map(({ element }) => element));
    return (this.detail = h("div.compare-detail", { hidden: true }, header, sides));
  }

  get asked() {
    return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  }

  get total() {
    return Object.values(this.comparison.counts).reduce((sum, count) => sum + count);
  }

  choose(fields) {
    this.go({ ...fields, change: null });
  }

  go(fields, how = "pushState") {
    history[how](null, "", fragment({ ...this.asked, ...fields }));
    return this.follow();
  }

  /** Compares again whenever the view is entered: a document may have been removed or restricted since. */
  async refresh() {
    this.request = null;
    const following = this.follow();
    try {
      const documents = (await this.api.all("documents")).sort(byName);
      for (const [name, choice] of Object.entries(this.choices)) {
        fill(choice, h("option", { value: "" }, "Choose a document"), versionOptions(documents));
        choice.value = this.asked[name] ?? "";
      }
    } catch (error) {
      await following;
      fill(this.summary, failure(error, () => this.refresh()));
    }
  }

  /** Shows what the address asks for. */
  async follow() {
    const { old, new: newer, figures, change } = this.asked;
    const request = { old, new: newer, figures: Boolean(figures) };
    for (const [name, choice] of Object.entries(this.choices)) choice.value = request[name] ?? "";
    this.figures.checked = request.figures;
    if (JSON.stringify(request) !== JSON.stringify(this.request)) this.loading = this.load(request);
    const { loading } = this;
    try {
      await loading;
      if (this.comparison && Number(change) > this.listed) await this.listUpTo(Number(change));
      if (loading === this.loading && change === this.asked.change) this.open(Number(change));
    } catch (error) {
      if (loading !== this.loading) return;
      this.request = null;
      fill(this.summary, failure(error, () => this.follow()));
    }
  }

  async load(request) {
    Object.assign(this, { request, comparison: null, listed: 0 });
    this.open(null);
    fill(this.list);
    this.more.hidden = true;
    const isChosen = request.old && request.new;
    fill(this.summary, h("p.muted", {}, isChosen ? "Comparing…" : "Choose two documents, or two versions of one."));
    if (!isChosen) return;
    const comparison = await this.api.call("POST", "compare", { json: request });
    if (request !== this.request) return;
    this.comparison = comparison;
    const counts = Object.entries(comparison.counts).filter(([, count]) => count);
    fill(
      this.summary,
      h("p", {}, counts.map(([kind, count]) => `${count.toLocaleString("en")} ${kind}`).join(", ") || "No changes"),
      comparison.warnings.map((warning) => notice("warning", "warning", warning)),
    );
    await this.listUpTo(CHANGES_AT_ONCE);
  }

  async listUpTo(count) {
    const { comparison, request } = this;
    const { changes } = comparison;
    while (changes.length < count && comparison.next_cursor) {
      const cursor = comparison.next_cursor;
      const page = await this.api.call("POST", "compare", { json: { ...request, cursor } });
      if (comparison.next_cursor !== cursor) continue; // another press has fetched it meanwhile
      changes.push(...page.changes);
      comparison.next_cursor = page.next_cursor;
    }
    if (comparison !== this.comparison) return;
    for (; this.listed < Math.min(count, changes.length); this.listed++) {
      const [change, number] = [changes[this.listed], this.listed + 1];
      if (change.section !== changes[this.listed - 1]?.section)
        this.list.append(h("h3", { dir: "auto" }, change.section || "Under no heading"));
      this.list.append(changeCard(change, () => this.go({ change: number }, this.opened ? "replaceState" : "pushState")));
    }
    this.more.hidden = this.listed === this.total;
  }

  /** `number` counts from 1. Anything else closes the change. */
  open(number) {
    const change = this.comparison?.changes[number - 1];
    if (change && number === this.opened) return;
    const cards = this.list.querySelectorAll(".change");
    const [last, focused] = [cards[this.opened - 1], document.activeElement];
    this.opened = change ? number : null;
    this.detail.hidden = !change;
    cards.forEach((card, index) => (card.ariaCurrent = index + 1 === this.opened ? "true" : null));
    if (!change) {
      for (const viewer of this.viewers) viewer.close();
      return last?.focus();
    }
    fill(this.place, h("strong", {}, `${number} of ${this.total}`), ` · ${change.kind}`, change.section && ` · ${change.section}`);
    this.steps[0].ariaDisabled = String(number === 1);
    this.steps[1].ariaDisabled = String(number === this.total);
    this.viewers[0].show(change, this.comparison.old);
    this.viewers[1].show(change, this.comparison.new);
    cards[number - 1].scrollIntoView({ block: "nearest" });
    // A viewer takes the focus as it opens, which would lose a reader's place in the list.
    (focused !== document.body && focused.checkVisibility() ? focused : this.steps[1]).focus();
  }
}

function changeCard(change, open) {
  const sides = SIDES.filter((side) => change[side]);
  const places = sides.map((side) => placeName(change[side])).filter(Boolean);
  const quote = (side) => h(`span.quoted.${side}`, { dir: "auto" }, markedQuote(change, side));
  const elsewhere = change.after ? ", but said elsewhere before" : ", but still said elsewhere";
  const columns = change.words.filter(({ column }) => column).map(byColumn);
  return h(
    `button.change.${change.kind}`,
    { type: "button", onclick: open },
    h("small", {}, h("strong", {}, change.kind), change.is_elsewhere && elsewhere, places.length > 0 && ` · ${places.join(" → ")}`),
    (change.kind === "moved" ? ["after"] : sides).map(quote),
    columns.length > 0 && h("small", {}, columns.join("; ")),
  );
}

function placeName({ page_number, attachment_page, is_slide, cells, line_number }) {
  if (page_number) return `${is_slide ? "slide" : "page"} ${attachment_page ?? page_number}`;
  return cells ?? (line_number && `line ${line_number}`);
}
