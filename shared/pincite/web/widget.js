// <pincite-chat>: the chat and its viewer, inside another site's page.
import { Chat } from "./chat/chat.js";
import { Api } from "./lib/api.js";
import { button, h, icon, ignoreDoubleClicks } from "./lib/dom.js";
import { lines } from "./lib/format.js";
import { Overlays } from "./lib/overlays.js";
import { watchingUser } from "./lib/same-user.js";
import { Viewer } from "./viewer/viewer.js";

const BASE = new URL("..", import.meta.url);
const STYLES = ["base", "controls", "chat", "answer", "viewer", "widget"];

/** A site's visitors share its token, so each gets a secret of their own to keep conversations apart. */
function newVisitor() {
  return [...crypto.getRandomValues(new Uint8Array(16))]
    .map((byte) => byte.toString(16).padStart(2, "0"))
    .join("");
}

class PinciteChat extends HTMLElement {
  static observedAttributes = ["documents", "product", "where", "token"];
  #api;
  #chat;
  #fetched;

  connectedCallback() {
    if (this.shadowRoot) return;
    const root = h("div.pincite");
    const href = new URL(`css/${STYLES.join(",")}.css`, import.meta.url);
    this.attachShadow({ mode: "open" }).append(h("link", { rel: "stylesheet", href }), root);
    ignoreDoubleClicks(root);
    const forgetUser = () => {
      viewer.close();
      this.#chat.forgetAll();
    };
    const credentials = watchingUser(BASE, { token: (refused) => this.#token(refused) }, forgetUser);
    const api = (this.#api = new Api(BASE, credentials, { "X-Pincite-Visitor": newVisitor() }));
    const app = { api, overlays: new Overlays(root), open: (place) => viewer.open(place) };
    const viewer = new Viewer(app, () => viewer.close());
    const welcome = h("div.welcome", {}, h("h2", {}, this.getAttribute("greeting") ?? "Ask our documents"));
    this.#chat = new Chat(app, { welcome, onGone: () => viewer.close() });
    const restart = () => {
      this.#chat.reset();
      this.#chat.input.focus();
    };
    this.#chat.element.prepend(button(".button.new-chat", restart, icon("plus"), "New chat"));
    root.prepend(h("div.panes", {}, this.#chat.element, viewer.element));
    this.attributeChangedCallback();
  }

  disconnectedCallback() {
    this.#chat.asking?.abort();
  }

  attributeChangedCallback(attribute) {
    // Find out now whose the new token is, and not only at the next question.
    if (attribute === "token") return this.#api?.credentials.token().catch(() => this.#chat.forgetAll());
    const documents = this.getAttribute("documents")
      ?.split(/[|\n]/)
      .map((name) => name.trim())
      .filter(Boolean);
    const name = this.getAttribute("product");
    const where = lines((this.getAttribute("where") ?? "").replaceAll(";", "\n"));
    if (!this.#chat) return;
    this.#chat.scope.set({ documents, product: name ? { name } : null, where });
    this.#chat.scope.element.hidden = Boolean(documents?.length || name || where.length); // the site has chosen
  }

  /** From the `token` attribute, or else from the `getToken` property or `token-url`, asked again on expiry. */
  #token(refused) {
    if (this.hasAttribute("token")) return this.getAttribute("token");
    if (refused || !this.#fetched) {
      this.#fetched = this.#fetchToken().catch(() => {
        this.#fetched = null;
        throw new Error("This site could not sign you in to the chat.");
      });
    }
    return this.#fetched;
  }

  async #fetchToken() {
    if (this.getToken) return this.getToken();
    if (!this.hasAttribute("token-url")) return null;
    const response = await fetch(this.getAttribute("token-url"), { cache: "no-store" });
    if (!response.ok) throw new Error(response.statusText);
    return (await response.json()).access_token;
  }
}

customElements.define("pincite-chat", PinciteChat);
