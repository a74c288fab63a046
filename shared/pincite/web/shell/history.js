import { button, fill, h, iconButton } from "../lib/dom.js";
import { fragment } from "../viewer/places.js";

const PAGE_SIZE = 30;

/** The person's earlier conversations and, folded away, any that all with the server's token share. */
export class History {
  constructor(app, onDeleted) {
    const own = new ConversationList(app, onDeleted, h("div"), h("h2", {}, "Conversations"));
    const summary = h("summary", {}, "Shared by all with this token");
    const shared =
      app.sharedApi && new ConversationList({ ...app, api: app.sharedApi }, onDeleted, h("details"), summary);
    this.lists = [own, shared].filter(Boolean);
    const elements = this.lists.map(({ element }) => element);
    this.element = h("nav.history", { "aria-label": "Conversations" }, elements);
  }

  refresh() {
    for (const list of this.lists) list.refresh();
  }

  markCurrent(id) {
    for (const list of this.lists) list.markCurrent(id);
  }
}

/** Newest first. */
class ConversationList {
  conversations = [];

  constructor(app, onDeleted, element, heading) {
    Object.assign(this, { app, onDeleted, element, heading });
    element.hidden = true;
    this.refresh = app.overlays.reporting(() => this.fetchPage(null));
  }

  async fetchPage(cursor) {
    const { items, next_cursor } = await this.app.api.get("conversations", { cursor, limit: PAGE_SIZE });
    if (!cursor && JSON.stringify(items) === this.newest) return; // older pages and the focus stay
    if (!cursor) this.newest = JSON.stringify(items);
    this.conversations = cursor ? [...this.conversations, ...items] : items;
    const more =
      next_cursor &&
      button(
        ".link",
        this.app.overlays.reporting(() => this.fetchPage(next_cursor)),
        "Show older",
      );
    const list = h(
      "ul",
      {},
      this.conversations.map((conversation) => this.item(conversation)),
    );
    fill(this.element, this.heading, list, more).hidden = !this.conversations.length;
    this.markCurrent(this.current);
  }

  item({ id, title, expires_at }) {
    const hint = `${title}\nKept until ${new Date(expires_at).toLocaleDateString(undefined, { dateStyle: "long" })}`;
    const link = h(
      "a.nav-link",
      { href: fragment({ chat: id }), title: hint, "data-id": id },
      h("bdi", {}, title),
    );
    const remove = this.app.overlays.reporting(() => this.remove(id, title));
    return h("li", {}, link, iconButton("trash", `Delete the conversation ${title}`, remove));
  }

  markCurrent(id) {
    this.current = id;
    for (const link of this.element.querySelectorAll("a"))
      link.ariaCurrent = link.dataset.id === id ? "page" : null;
  }

  async remove(id, title) {
    const { api, overlays } = this.app;
    const action = async () => {
      await api.delete(`conversations/${id}`);
      this.onDeleted(id);
      this.newest = null;
      this.refresh();
    };
    const body = [h("p", {}, title), h("p.muted", {}, "Its votes and comments are deleted with it.")];
    const question = "Delete this conversation?";
    await overlays.dialog({ title: question, body, confirm: "Delete", danger: true, action });
  }
}
