import { button, failure, fill, h, icon, iconButton, notice, repeatButton } from "../lib/dom.js";
import { secretForm } from "../lib/overlays.js";
import { blockView } from "./blocks.js";
import { fileAt, filesOf, lastPage } from "./files.js";
import { innerPictures } from "./inner-pictures.js";
import { boxOf, fragment, regionOf } from "./places.js";
import { showQuote } from "./scrolling.js";
import { Pictures, pictureView, textView } from "./page-views.js";

const ZOOMS = [0.5, 0.75, 1, 1.25, 1.5, 2, 3, 4];
const READABLE_LINE_PIXELS = 9;
const READABLE_REGION_PIXELS = 360;

/** Shows one page of one version of a document, with a quote highlighted or a region framed. */
export class Viewer {
  zoom = 1;
  asText = false;
  latest = 0;

  /** `sharesLinks` is false in a widget, whose visitors could not sign in to open one. */
  constructor({ api, overlays, open, sharesLinks }, onClose) {
    Object.assign(this, { api, overlays, go: open, sharesLinks, onClose, pictures: new Pictures(api) });
    this.title = h("h2", { dir: "auto" });
    this.subtitle = h("p.muted");
    this.actions = h("div.row");
    this.fileChoice = h("select.field.file-choice", {
      "aria-label": "File",
      onchange: () => this.goTo(this.files[this.fileChoice.selectedIndex].first_page),
    });
    this.remarks = h("div.viewer-remarks");
    this.stage = h("div.stage", { tabindex: 0, role: "group", "aria-label": "Page" });
    const close = iconButton("close", "Close the viewer", onClose);
    const header = h(
      "div.viewer-header",
      {},
      h("div.grow", {}, this.title, this.subtitle),
      this.actions,
      close,
    );
    const attributes = { "aria-label": "Viewer", hidden: true, onkeydown: (event) => this.onKey(event) };
    const parts = [header, this.fileChoice, this.buildToolbar(), this.remarks, this.stage];
    this.element = h("section.viewer", attributes, parts);
  }

  buildToolbar() {
    this.previous = repeatButton("left", "Previous page", () => this.turnTo(this.page - 1));
    this.next = repeatButton("right", "Next page", () => this.turnTo(this.page + 1));
    const onchange = () =>
      this.turnTo(Number.parseInt(this.number.value, 10) + this.file.first_page - 1 || this.page);
    this.number = h("input.field.page-number", {
      inputmode: "numeric",
      "aria-label": "Page number",
      onchange,
    });
    this.total = h("span.muted");
    this.toQuote = button(".link", () => this.goTo(this.quotePage));
    this.zoomLabel = h("span.zoom-label.muted");
    this.textToggle = iconButton("text", "Show the page's text", () => {
      this.asText = !this.asText;
      this.draw();
    });
    const zoom = [
      repeatButton("minus", "Zoom out", () => this.zoomBy(-1)),
      this.zoomLabel,
      repeatButton("plus", "Zoom in", () => this.zoomBy(1)),
    ];
    this.turning = h("div.row.turning", {}, this.previous, this.number, this.total, this.next, this.toQuote);
    this.toolbar = h("div.viewer-toolbar", {}, this.turning, h("div.row", {}, zoom, this.textToggle));
    return this.toolbar;
  }

  async open(place) {
    if (this.element.hidden) this.opener = this.element.getRootNode().activeElement;
    this.element.hidden = false;
    this.stage.focus();
    const path = `documents/${place.document}`;
    const { version, start, end } = place;
    await this.load(
      () =>
        Promise.all([
          this.api.get(`${path}/outline`, { version }),
          start < end ? this.api.get(`${path}/excerpt`, { version, start, end }) : null,
        ]),
      ([outline, excerpt]) => {
        const files = filesOf(outline);
        const region = (place.picture || fileAt(files, place.page).has_pages) && !excerpt ? boxOf(place) : null;
        const cells = place.cells?.split(",").map(Number) ?? [];
        Object.assign(this, { outline, files, file: null, excerpt, region, cells, zoom: 1, asText: false });
        const pageOfStart = outline.page_ends.findIndex((position) => position > start) + 1;
        this.quotePage = excerpt ? pageOfStart : region && (region.page_number ?? pageOfStart);
        this.describe();
        this.zoom = this.readableZoom();
        return this.goTo(place.page ?? this.quotePage ?? files[0].first_page);
      },
      (error) => {
        this.outline = null;
        this.toolbar.hidden = this.fileChoice.hidden = true;
        for (const part of [this.subtitle, this.actions, this.remarks]) fill(part);
        fill(this.title, error.code === "gone" ? "This version is gone" : "This cannot be shown");
        const remark = failure(error, () => this.open(place));
        if (error.code === "gone") {
          const offer = () => remark.lastChild.append(" ", this.toCurrent(place.document));
          this.api.get(path).then(offer, () => {}); // a removed document has no current version
        }
        return remark;
      },
    );
  }

  close() {
    if (this.element.hidden) return;
    this.latest += 1;
    this.outline = this.shown = null;
    this.element.hidden = true;
    for (const part of [this.title, this.subtitle, this.fileChoice, this.remarks, this.stage]) fill(part);
    this.opener?.focus();
  }

  /** If loads overlap, only the last one is shown. */
  async load(fetchIt, show, explain) {
    const mine = ++this.latest;
    this.stage.setAttribute("aria-busy", "true");
    try {
      const result = await fetchIt();
      if (mine === this.latest) await show(result);
    } catch (error) {
      if (mine === this.latest) fill(this.stage, explain(error)).querySelector("input")?.focus();
    }
    if (mine === this.latest) this.stage.removeAttribute("aria-busy");
  }

  describe() {
    const { outline } = this;
    this.toolbar.hidden = false;
    this.fileChoice.hidden = !outline.attachments.length;
    fill(
      this.fileChoice,
      this.files.map((file) => h("option", {}, file.name)),
    );
    fill(this.toQuote, this.region ? "Back to the picture" : "Back to the quote");
    this.title.title = outline.name;
    fill(this.title, outline.name);
    const earlier = ["This is an earlier version of the document. ", this.toCurrent(outline.document_id)];
    fill(this.remarks, !outline.same_file && notice("warning", "warning", earlier));
  }

  /** Goes to a page of any of the document's files. */
  goTo(page) {
    const file = fileAt(this.files, page);
    if (file !== this.file) this.describeFile(file);
    return this.turnTo(page);
  }

  describeFile(file) {
    this.file = file;
    this.fileChoice.selectedIndex = this.files.indexOf(file);
    this.turning.hidden = this.outline.page_ends.length === 1;
    this.textToggle.hidden = !file.has_pages;
    fill(
      this.actions,
      this.sharesLinks &&
        iconButton("link", "Copy a link to this", () => this.overlays.copy(this.link(), "Link copied")),
      iconButton(
        file.opens_in_browser ? "external" : "download",
        file.opens_in_browser ? "Open the original" : "Download the original",
        this.overlays.reporting(() => this.openOriginal()),
      ),
    );
  }

  toCurrent(document) {
    return button(
      ".link",
      () => this.go({ document, page: this.outline && this.page }),
      "Open the current version",
    );
  }

  /** Small print is enlarged until it can be read, but the quote and what leads up to it still fit across. */
  readableZoom() {
    const boxes = this.region ? [this.region] : (this.excerpt?.boxes ?? []);
    if (!boxes.length || boxes[0].picture) return 1;
    const [{ left, top, right, bottom }] = boxes;
    const linePixels = Math.min(bottom - top, right - left) * this.stage.clientWidth * Math.SQRT2; // as on A4
    const all = [...boxes, ...(this.excerpt?.leading_boxes ?? [])];
    const across = Math.max(...all.map((box) => box.right)) - Math.min(...all.map((box) => box.left));
    const fitting = [1, 1.25, 1.5, 2].filter((zoom) => zoom === 1 || zoom * across < 0.97);
    const needed = this.region
      ? READABLE_REGION_PIXELS / (across * this.stage.clientWidth)
      : READABLE_LINE_PIXELS / linePixels;
    return fitting.find((zoom) => zoom >= needed) ?? fitting.at(-1);
  }

  /** Turns to a page within the file that is shown. */
  turnTo(page) {
    const { file } = this;
    this.page = Math.max(file.first_page, Math.min(page, lastPage(file)));
    this.number.value = this.ownPage;
    this.previous.setAttribute("aria-disabled", this.page === file.first_page);
    this.next.setAttribute("aria-disabled", this.page === lastPage(file));
    const isAtQuote = !this.quotePage || this.page === this.quotePage;
    if (isAtQuote && this.toQuote.matches(":focus")) this.stage.focus();
    this.toQuote.hidden = isAtQuote;
    fill(this.total, `of ${file.page_count}`);
    const label = this.outline.labels[this.page - 1];
    const printed = label && label !== String(this.ownPage) ? `, printed ${label}` : "";
    const pictured = this.shownRegion && " · Cited as a picture";
    fill(this.subtitle, file.has_pages && `Page ${this.ownPage}${printed}`, pictured);
    return this.draw();
  }

  /** The page's number within its own file. */
  get ownPage() {
    return this.page - this.file.first_page + 1;
  }

  get shownRegion() {
    return this.page === this.quotePage ? this.region : null;
  }

  /** Where the quote is, or else which slide, worksheet or attachment this is. */
  nameText({ page_number, sheet, detail }) {
    const cited = this.page === this.quotePage && this.excerpt?.reference.slice(this.outline.name.length + 2, -1);
    const own = [page_number && `slide ${this.ownPage}`, detail, sheet].filter(Boolean).join(", ");
    fill(this.subtitle, cited || own);
  }

  zoomBy(steps) {
    this.zoom = ZOOMS[ZOOMS.indexOf(this.zoom) + steps] ?? this.zoom;
    this.draw();
  }

  draw() {
    const { outline, file, excerpt, shownRegion, page, stage } = this;
    const asText = this.asText || !file.has_pages;
    const pixels = stage.clientWidth * this.zoom * devicePixelRatio;
    this.textToggle.setAttribute("aria-pressed", this.asText);
    fill(this.zoomLabel, `${this.zoom * 100}%`);
    let text;
    const build = async () => {
      const path = `documents/${outline.document_id}/pages/${page}`;
      if (asText) {
        text = await this.api.get(path, { version: outline.version });
        if (file.has_pages || !text.regions.length) return textView(text, excerpt);
        const pictures = await innerPictures(text, (id) => this.pictures.inner(outline, id), excerpt, shownRegion);
        return blockView(text, excerpt, this.cells, pictures);
      }
      const onPage = (all = []) => all.filter((box) => box.page_number === page);
      const [boxes, leading] = [onPage(excerpt?.boxes), onPage(excerpt?.leading_boxes)];
      const quoted = boxes.length ? `, with these words highlighted: ${excerpt.quote}` : "";
      const framed = shownRegion ? ", with a frame around what was read as a picture" : "";
      const picture = await this.pictures.get(outline, page, pixels);
      const description = `Page ${page - file.first_page + 1} of ${file.name}${quoted}${framed}`;
      return pictureView(picture, description, { boxes, leading, region: shownRegion });
    };
    const show = (view) => {
      const goesOn = page >= this.quotePage && excerpt?.end_position > outline.page_ends[page - 1];
      const onward = button(
        ".button.onward",
        () => this.turnTo(page + 1),
        "The quote continues",
        icon("right"),
      );
      if (!file.has_pages) this.nameText(text);
      stage.style.setProperty("--zoom", this.zoom);
      this.replaceView(view, goesOn && onward);
      if (!asText && page < lastPage(file)) this.pictures.get(outline, page + 1, pixels);
    };
    return this.load(build, show, (error) => this.explain(error));
  }

  /** Centres the quote. Without one, zooming keeps the middle of the view and a new page starts at its top. */
  replaceView(view, extra) {
    const { stage } = this;
    const key = [this.outline.document_id, this.page].join();
    const keepsAcross = key === this.shown || view.matches(".page-picture");
    const across = keepsAcross ? (stage.scrollLeft + stage.clientWidth / 2) / stage.scrollWidth : 0;
    const down = key === this.shown ? (stage.scrollTop + stage.clientHeight / 2) / stage.scrollHeight : 0;
    this.shown = key;
    if (stage.matches(":focus-within")) stage.focus();
    fill(stage, view, extra);
    stage.scrollTo(
      across * stage.scrollWidth - stage.clientWidth / 2,
      down * stage.scrollHeight - stage.clientHeight / 2,
    );
    showQuote(stage);
  }

  explain(error) {
    if (error.code !== "password_required") return failure(error, () => this.draw());
    const { passwords } = this.pictures;
    const id = this.outline.document_id;
    const form = secretForm("Password", "Unlock", (password) => {
      passwords.set(id, password);
      this.draw();
    });
    const why = passwords.delete(id)
      ? notice("danger", "lock", "That password does not open this PDF.")
      : notice(
          "info",
          "lock",
          "This PDF is protected. Its password is used to draw the page, and is not stored.",
        );
    return h("div.locked", {}, why, form);
  }

  link() {
    const { outline, excerpt, shownRegion, page } = this;
    const span = excerpt && { start: excerpt.start_position, end: excerpt.end_position };
    const cells = this.cells.join() || null;
    const region = shownRegion && { picture: shownRegion.picture, region: regionOf(shownRegion) };
    return new URL(
      fragment({ document: outline.document_id, version: outline.version, page, ...span, ...region, cells }),
      this.api.base,
    ).href;
  }

  async openOriginal() {
    const { outline, file, ownPage } = this;
    const query = { version: outline.version, attachment: file.number };
    const link = () => this.api.get(`documents/${outline.document_id}/file/link`, query);
    if (!file.opens_in_browser) return h("a", { href: (await link()).url }).click();
    const tab = window.open(); // now, while the click still counts: a later one would be blocked as a pop-up
    if (!tab) throw new Error("The browser blocked the new tab. Allow pop-ups for this site.");
    tab.opener = null;
    try {
      const { url } = await link();
      tab.location = file.has_pages ? `${url}#page=${ownPage}` : url;
    } catch (error) {
      tab.close();
      throw error;
    }
  }

  onKey(event) {
    if (event.key === "Escape") return this.onClose();
    const isCombined = event.ctrlKey || event.metaKey || event.altKey;
    if (!this.outline || isCombined || event.target.matches("input, select")) return;
    const canPan = this.stage.scrollWidth > this.stage.clientWidth;
    const action = {
      ArrowLeft: !canPan && (() => this.turnTo(this.page - 1)),
      ArrowRight: !canPan && (() => this.turnTo(this.page + 1)),
      "-": () => this.zoomBy(-1),
      "+": () => this.zoomBy(1),
    }[event.key];
    if (action) action();
  }
}
