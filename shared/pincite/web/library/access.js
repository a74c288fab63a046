import { button, fill, h, icon, notice } from "../lib/dom.js";
import { count } from "../lib/format.js";

const EVERYWHERE = "*";
const whoSees = (groups) => (groups.length ? `${groups.join(", ")} and admins` : "admins only");

/** Who may see each folder. An administrator can change it. */
export class Access {
  rules = [];

  constructor(app, onChanged) {
    Object.assign(this, { app, onChanged });
    this.element = h("section.access", { "aria-label": "Who sees what", hidden: true });
  }

  /** The longest rule that matches a name, if there is one. */
  ruleOf(name) {
    const composed = name.normalize("NFC");
    const covers = (place) =>
      place === EVERYWHERE || place === composed || (place.endsWith("/") && composed.startsWith(place));
    return this.rules.filter(({ place }) => covers(place)).sort((a, b) => b.place.length - a.place.length)[0];
  }

  /** Who may see a document, in words. Null if everyone may. */
  of(name) {
    const rule = this.ruleOf(name);
    return rule ? `Seen by ${whoSees(rule.groups)}` : null;
  }

  /** Whether anyone may see the first name who may not see the second. */
  isMoreOpen(name, than) {
    const [own, other] = [this.ruleOf(name), this.ruleOf(than)];
    return Boolean(other) && (!own || own.groups.some((group) => !other.groups.includes(group)));
  }

  async refresh(folders) {
    const { api, isAdmin, overlays } = this.app;
    this.folders = folders;
    this.rules = (await api.get("access/report")).rules;
    const shown = JSON.stringify([this.rules, folders.length > 0]);
    if (shown === this.shown) return; // polling must take away nobody's focus
    this.shown = shown;
    const change = (rule, label) =>
      isAdmin &&
      button(
        ".link",
        overlays.reporting(() => this.edit(rule)),
        label,
      );
    const rows = this.rules.map((rule) => {
      const { place, groups, documents, warning } = rule;
      const name = place === EVERYWHERE ? "Everything without a rule of its own" : h("bdi", {}, place);
      const text = [name, `: ${whoSees(groups)}`, h("span.muted", {}, ` · ${count(documents, "document")}`)];
      return h(
        "li",
        {},
        icon(documents ? "lock" : "warning"),
        h("div.grow", {}, text, warning && h("p.problem.warning", {}, warning)),
        change(rule, "Change"),
      );
    });
    fill(this.element, h("ul", {}, rows), change(null, "Limit who sees a folder"));
    this.element.hidden = !rows.length && !(isAdmin && folders.length);
  }

  async edit(rule) {
    const { overlays } = this.app;
    const name = h("input.field", { value: rule?.place ?? "", required: true });
    name.setAttribute("list", "folders");
    const options = this.folders.map((value) => h("option", { value }));
    const groups = h("input.field", { value: rule?.groups.join(", ") ?? "" });
    const body = [
      h("label", {}, "Folder, with its slash, or document", name),
      h("datalist", { id: "folders" }, options),
      h("label", {}, "Groups that may see it, beside admins, with commas between them", groups),
    ];
    const removal = rule && { [rule.place]: null };
    const aside = rule && { label: "Remove the rule", action: () => this.save(removal) };
    const action = () => {
      const named = groups.value.split(",").map((group) => group.trim());
      return this.save({ ...removal, [name.value.trim()]: named.filter(Boolean) });
    };
    await overlays.dialog({ title: "Who sees it", body, confirm: "Save", action, aside });
  }

  /** Asks first if a group loses documents, or if they become open to all. False if that is declined. */
  async save(changes) {
    const { api, overlays } = this.app;
    const send = (query) => api.call("PATCH", "access", { json: changes, query });
    const { effects } = await send({ dry_run: true });
    const body = effects.map(({ text }) => notice("warning", "warning", text));
    const isWeighty = effects.some(({ group, loses }) => Boolean(group) === loses);
    if (isWeighty && !(await overlays.dialog({ title: "Change who sees it?", body, confirm: "Change" })))
      return false;
    const done = await send();
    if (done.effects.length) overlays.toast(done.effects.map(({ text }) => text).join(" "));
    await this.onChanged();
  }
}
