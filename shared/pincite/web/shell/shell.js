import { Chat } from "../chat/chat.js";
import { button, fill, h, icon, iconButton } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { Overlays } from "../lib/overlays.js";
import { Library } from "../library/library.js";
import { Products } from "../library/products.js";
import { droppedFiles } from "../library/uploads.js";
import { fragment, readPlace } from "../viewer/places.js";
import { Viewer } from "../viewer/viewer.js";
import { History } from "./history.js";
import { referenceChoice } from "./preferences.js";

export const brand = () =>
  h("h1.brand", {}, h("img", { src: new URL("../icon.svg", import.meta.url), alt: "" }), "Pincite");

const parameters = () => new URLSearchParams(location.hash.slice(1));

/** The whole page. The fragment of its address says what is shown, so Back and shared links work. */
export class Shell {
  constructor(root, session, signOut) {
    this.root = root;
    const { canWrite } = session;
    const app = { ...session, overlays: new Overlays(root), sharesLinks: true };
    app.open = (place) => this.go(place);
    app.askAbout = (scope) => this.askAbout(scope);
    this.welcome = h("div.welcome");
    this.chat = new Chat(app, { welcome: this.welcome, onSaved: () => this.onSaved(), onGone: () => this.onGone() });
    this.views = {
      library: new Library(app, (documents) => {
        this.greet(documents, canWrite);
        this.chat.scope.dropRemoved(documents);
      }),
      products: new Products(app),
    };
    this.viewer = new Viewer(app, () => this.go());
    this.history = new History(app, (id) => this.onDeleted(id));
    this.menu = iconButton("menu", "Menu", () => this.showMenu(!root.classList.contains("menu-open")));
    const panes = [this.chat, ...Object.values(this.views), this.viewer].map(({ element }) => element);
    const skip = button(".button.skip", () => this.focusContent(), "Skip to the content");
    const scrim = h("div.scrim", { onclick: () => this.showMenu(false) });
    root.prepend(
      h("header.top-bar", {}, skip, this.menu, brand()),
      this.buildSidebar(app, signOut),
      scrim,
      h("main.panes", {}, panes),
    );
    if (canWrite) this.acceptDrops(app.overlays);
    addEventListener("hashchange", () => this.route());
    this.route();
    this.history.refresh();
    if (this.view !== this.views.library) this.views.library.refresh();
  }

  buildSidebar(app, signOut) {
    const link = (view, name, label) =>
      h("a.nav-link", { href: fragment({ view }), "data-view": view }, icon(name), label);
    this.links = [link("library", "folder", "Library"), link("products", "tag", "Products")];
    const newChat = button(".button", () => this.askAbout(), icon("plus"), "New chat");
    const footer = h(
      "div.sidebar-footer",
      {},
      referenceChoice(app),
      signOut && button(".link", signOut, "Sign out"),
    );
    const attributes = {
      onclick: (event) => event.target.closest("a") && this.showMenu(false),
      onkeydown: (event) => event.key === "Escape" && this.showMenu(false, true),
    };
    const main = h("nav", { "aria-label": "Main" }, newChat, this.links);
    return h("aside.sidebar", attributes, main, this.history.element, footer);
  }

  showMenu(open, refocus = false) {
    this.root.classList.toggle("menu-open", open);
    this.menu.ariaExpanded = String(open);
    if (refocus) this.menu.focus();
  }

  focusContent() {
    const places = [this.chat.input, ...this.root.querySelectorAll(".view h2"), this.viewer.stage];
    places.find((place) => place.checkVisibility({ visibilityProperty: true }))?.focus();
  }

  /** Opens the viewer at a place beside what is shown, or with no place closes it. */
  go(place) {
    const now = parameters();
    this.place = null; // a second click on a citation returns to its quote
    this.navigate({ view: now.get("view"), chat: now.get("chat"), ...place });
  }

  navigate(fields) {
    if (fragment(fields) !== (location.hash || "#")) history.pushState(null, "", fragment(fields));
    this.route();
  }

  route() {
    const now = parameters();
    const view = Object.hasOwn(this.views, now.get("view")) ? this.views[now.get("view")] : this.chat;
    for (const pane of [this.chat, ...Object.values(this.views)]) pane.element.hidden = pane !== view;
    for (const link of this.links) link.ariaCurrent = link.dataset.view === now.get("view") ? "page" : null;
    if (view !== this.chat && view !== this.view) view.refresh();
    if (view === this.chat && now.get("chat") !== this.chat.conversationId) {
      if (now.get("chat")) this.chat.load(now.get("chat"));
      else this.chat.reset();
    }
    const place = readPlace(now);
    if (!place) this.viewer.close();
    else if (fragment(place) !== this.place) this.viewer.open(place);
    if (!this.view && !place && matchMedia("(hover: hover)").matches) this.chat.input.focus();
    Object.assign(this, { view, place: place && fragment(place) });
    this.history.markCurrent(now.get("chat"));
    this.showMenu(false);
  }

  askAbout(scope) {
    this.chat.passOverFailed();
    this.chat.reset();
    if (scope) this.chat.scope.set(scope);
    this.navigate({});
    this.chat.input.focus();
  }

  onSaved() {
    if (this.view === this.chat) {
      const chat = this.chat.conversationId;
      history.replaceState(null, "", fragment({ chat, ...readPlace(parameters()) }));
      this.history.markCurrent(chat);
    }
    this.history.refresh();
  }

  /** The viewer may be showing the very page that is now hidden. */
  onGone() {
    history.replaceState(null, "", fragment({ view: parameters().get("view"), chat: this.chat.conversationId }));
    this.route();
    this.history.refresh();
    this.views.library.refresh();
  }

  onDeleted(id) {
    this.chat.forget(id);
    if (id === parameters().get("chat")) this.navigate({});
  }

  greet(documents, canWrite) {
    const ready = documents.filter(({ status }) => status === "ready");
    const pages = ready.reduce((sum, { total_pages }) => sum + (total_pages ?? 0), 0);
    const size = [count(ready.length, "document"), pages && count(pages, "page")].filter(Boolean).join(", ");
    const library = (...label) => h("a.button", { href: fragment({ view: "library" }) }, ...label);
    const title = h("h2", {}, "Answers that cite ", h("mark", {}, "the exact page"));
    if (ready.length) {
      const how = h(
        "p.muted",
        {},
        "Ask a question, then click a citation to see the words where they stand.",
      );
      fill(this.welcome, title, how, library(icon("folder"), size));
    } else if (canWrite) {
      const how = h("p.muted", {}, "Start by dropping a PDF, an Office file or another document anywhere on this page.");
      fill(this.welcome, title, how, library(icon("upload"), "Add documents"));
    } else {
      fill(this.welcome, title, h("p.muted", {}, "There are no documents to ask about yet."));
    }
  }

  acceptDrops(overlays) {
    const { library } = this.views;
    const onDrag = (event) => {
      if (!event.dataTransfer.types.includes("Files")) return false;
      event.preventDefault();
      this.root.classList.toggle("dropping", event.type === "dragover");
      return true;
    };
    const onDrop = async (event) => {
      if (!onDrag(event)) return;
      const files = await droppedFiles(event.dataTransfer);
      this.navigate({ view: "library" });
      await library.add(files);
    };
    addEventListener("dragover", onDrag);
    addEventListener("dragleave", onDrag);
    addEventListener("drop", overlays.reporting(onDrop));
    addEventListener("beforeunload", (event) => {
      if (library.uploads.inState("queued", "sending").length) event.preventDefault();
    });
  }
}
