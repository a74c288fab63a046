import { fill, h, notice } from "../lib/dom.js";
import { count, lines } from "../lib/format.js";

const KEYS_SHOWN = 12;
const PAUSE_MILLISECONDS = 300;

/** A field for conditions on metadata, which says how many documents meet them, or what is wrong. */
export class Conditions {
  constructor(api, documents, where) {
    const keys = [...new Set(documents.flatMap(({ metadata }) => Object.keys(metadata)))].sort();
    this.api = api;
    this.hint = `One on each line, as in year>=2022 or company=Acme|Zenith. Keys: ${keys.slice(0, KEYS_SHOWN).join(", ")}.`;
    this.input = h("textarea.field", { rows: 2, oninput: () => this.checkSoon() }, where.join("\n"));
    this.outcome = h("div.muted", { role: "status" }, this.hint);
    const label = h("label", {}, "Only with this metadata", this.input);
    this.element = h("div.conditions", { hidden: !keys.length && !where.length }, label, this.outcome);
  }

  get where() {
    return lines(this.input.value);
  }

  checkSoon() {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.check(), PAUSE_MILLISECONDS);
  }

  /** Resolves to whether the server takes the conditions that now stand in the field. */
  async check() {
    clearTimeout(this.timer);
    const { where } = this;
    const outcome = await this.outcomeOf(where).catch((error) => error);
    if (String(where) !== String(this.where)) return false;
    const isWrong = outcome instanceof Error;
    this.input.ariaInvalid = String(isWrong);
    fill(this.outcome, isWrong ? notice("danger", "warning", outcome.message) : outcome);
    if (isWrong) this.outcome.scrollIntoView({ block: "nearest" });
    return !isWrong;
  }

  async outcomeOf(where) {
    if (!where.length) return this.hint;
    const { items, next_cursor } = await this.api.get("documents", { where, limit: 100 });
    return `Met by ${next_cursor ? "over " : ""}${count(items.length, "document")}.`;
  }
}
