import { Chat } from "../chat/chat.js";
import { button, fill, h, icon, iconButton, onReturn } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { Overlays } from "../lib/overlays.js";
import { Comparing } from "../compare/comparing.js";
import { Library } from "../library/library.js";
import { Products } from "../library/products.js";
import { droppedFiles } from "../library/uploads.js";
import { fragment, readPlace } from "../viewer/places.js";
import { Viewer } from "../viewer/viewer.js";
import { History } from "./history.js";
import { ReferenceChoice } from "./preferences.js";

export const brand = () =>
  h("h1.brand", {}, h("img", { src: new URL("../icon.svg", import.meta.url), alt: "" }), "Pincite");

const parameters = () => new URLSearchParams(location.hash.slice(1));

function accountLine({ name, groups, signOut }) {
  const who = h("p", {}, h("span.muted", {}, "Signed in as "), h("bdi", {}, name));
  who.title = `Groups: ${groups.join(", ")}`;
  return h("div.account", {}, who, button(".link", signOut, "Sign out"));
}

/** The whole page. The fragment of its address says what is shown, so Back and shared links work. */
export class Shell {
  /**
   * A conversation has no id until its first answer. Till then, its entry in the browser's history has a key
   * to its question here as its state.
   */
  begun = new Map();

  /** `account` is `{name, groups, signOut}`, if the server asks who is calling. */
  constructor(root, session, account) {
    this.root = root;
    const { canWrite } = session;
    const app = { ...session, overlays: new Overlays(root), sharesLinks: true };
    app.open = (place) => this.go(place);
    app.askAbout = (scope) => this.askAbout(scope);
    this.welcome = h("div.welcome");
    this.chat = new Chat(app, {
      welcome: this.welcome,
      onBegun: (open) => this.onBegun(open),
      onSaved: () => this.onSaved(),
      onGone: () => this.onGone(),
    });
    this.views = {
      library: new Library(app, (documents) => {
        this.greet(documents, canWrite);
        this.chat.scope.dropRemoved(documents);
      }),
      products: new Products(app),
      compare: new Comparing(app),
    };
    this.viewer = new Viewer(app, () => this.go());
    this.history = new History(app, (id) => this.onDeleted(id));
    this.references = new ReferenceChoice(app);
    this.menu = iconButton("menu", "Menu", () => this.showMenu(!root.classList.contains("menu-open")));
    const panes = [this.chat, ...Object.values(this.views), this.viewer].map(({ element }) => element);
    const skip = button(".button.skip", () => this.focusContent(), "Skip to the content");
    const scrim = h("div.scrim", { onclick: () => this.showMenu(false) });
    root.prepend(
      h("header.top-bar", {}, skip, this.menu, brand()),
      this.buildSidebar(account),
      scrim,
      h("main.panes", {}, panes),
    );
    if (canWrite) this.acceptDrops(app.overlays);
    addEventListener("popstate", () => this.route());
    addEventListener("keydown", (event) => this.closeMenuOnEscape(event), { capture: true });
    onReturn(() => this.catchUp());
    this.route();
    this.history.refresh();
    this.references.refresh();
    if (this.view !== this.views.library) this.views.library.refresh();
  }

  /** The library may be long, so it is listed only if it is shown. */
  catchUp() {
    this.history.refresh();
    this.references.refresh();
    if (this.view === this.views.library) this.view.refresh();
  }

  buildSidebar(account) {
    const link = (view, name, label) =>
      h("a.nav-link", { href: fragment({ view }), "data-view": view }, icon(name), label);
    this.links = [link("library", "folder", "Library"), link("products", "tag", "Products")];
    this.links.push(link("compare", "compare", "Compare"));
    const newChat = button(".button", () => this.askAbout(), icon("plus"), "New chat");
    const footer = h("div.sidebar-footer", {}, this.references.element, account && accountLine(account));
    const attributes = { onclick: (event) => event.target.closest("a") && this.showMenu(false) };
    const main = h("nav", { "aria-label": "Main" }, newChat, this.links);
    return h("aside.sidebar", attributes, main, this.history.element, footer);
  }

  showMenu(open) {
    this.root.classList.toggle("menu-open", open);
    this.menu.ariaExpanded = String(open);
  }

  /** Escape closes the menu wherever the focus is, without also closing the viewer or stopping an answer. */
  closeMenuOnEscape(event) {
    if (event.key !== "Escape" || !this.root.matches(".menu-open:not(:has(dialog[open]))")) return;
    event.stopPropagation();
    this.showMenu(false);
    this.menu.focus();
  }

  focusContent() {
    const places = [this.chat.input, ...this.root.querySelectorAll(".view h2"), this.viewer.stage];
    places.find((place) => place.checkVisibility({ visibilityProperty: true }))?.focus();
  }

  /** Opens the viewer at a place beside what is shown, or with no place closes it. */
  go(place) {
    const now = parameters();
    this.place = null; // a second click on a citation returns to its quote
    this.navigate({ view: now.get("view"), chat: now.get("chat"), ...place }, history.state);
  }

  navigate(fields, state = null) {
    const isThere = fragment(fields) === (location.hash || "#") && state === history.state;
    if (!isThere) history.pushState(state, "", fragment(fields));
    this.route();
  }

  /** Once the conversation that began at this entry has an id, the address gets it. */
  nameConversation() {
    const chat = this.begun.get(history.state)?.conversationId;
    if (chat) history.replaceState(null, "", fragment({ ...Object.fromEntries(parameters()), chat }));
  }

  route() {
    this.nameConversation();
    const now = parameters();
    const view = Object.hasOwn(this.views, now.get("view")) ? this.views[now.get("view")] : this.chat;
    for (const pane of [this.chat, ...Object.values(this.views)]) pane.element.hidden = pane !== view;
    for (const link of this.links) link.ariaCurrent = link.dataset.view === now.get("view") ? "page" : null;
    if (view !== this.chat && view !== this.view) view.refresh();
    if (view === this.chat) this.showConversation(now.get("chat"), this.begun.get(history.state) ?? null);
    const place = readPlace(now);
    if (!place) this.viewer.close();
    else if (fragment(place) !== this.place) this.viewer.open(place);
    if (!this.view && !place && matchMedia("(hover: hover)").matches) this.chat.input.focus();
    Object.assign(this, { view, place: place && fragment(place) });
    this.history.markCurrent(now.get("chat"));
    this.showMenu(false);
  }

  showConversation(id, first) {
    const { chat } = this;
    if (id && id !== chat.conversationId) chat.load(id);
    if (!id && (chat.conversationId || first !== chat.first)) chat.reset(null, first);
  }

  askAbout(scope) {
    this.chat.passOverFailed();
    this.chat.reset();
    if (scope) this.chat.scope.set(scope);
    this.navigate({});
    this.chat.input.focus();
  }

  onBegun(open) {
    const key = Math.random();
    this.begun.set(key, open);
    history.replaceState(key, "", fragment(readPlace(parameters()) ?? {}));
  }

  onSaved() {
    this.nameConversation();
    this.history.markCurrent(parameters().get("chat"));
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
