import { h } from "../lib/dom.js";

const LEVELS = { cited: "Cited pages", top: "Most relevant pages", all: "All pages searched" };

/** The stored choice of which pages an answer lists. Between changes it shows what the server last said. */
export class ReferenceChoice {
  saved = "";
  last = Promise.resolve();

  constructor(app) {
    this.app = app;
    const options = Object.entries(LEVELS).map(([value, label]) => h("option", { value }, label));
    this.select = h("select.field", { onchange: () => this.save(this.select.value) }, options);
    this.select.value = this.saved;
    this.element = h("label.muted", {}, "References", this.select);
  }

  refresh() {
    this.inTurn(async () => (this.saved = (await this.app.api.get("preferences")).references));
  }

  save(references) {
    this.inTurn(async () => {
      await this.app.api.call("PUT", "preferences", { json: { references } });
      this.saved = references;
      this.app.overlays.toast("Saved. This applies from your next question.");
    });
  }

  /** One request at a time, since the arrow keys make choices faster than they are saved. */
  async inTurn(request) {
    const mine = (this.last = this.last.then(this.app.overlays.reporting(request)));
    await mine;
    if (mine === this.last) this.select.value = this.saved;
  }
}
