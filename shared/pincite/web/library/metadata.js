import { button, h } from "../lib/dom.js";
import { lines } from "../lib/format.js";

const NUMBER = /^-?(0|[1-9]\d{0,14})(\.\d{1,15})?$/;

/** Reads text as a number only if that would be written back the same, so that 1.10 does not become 1.1. */
function typed(text) {
  if (NUMBER.test(text)) return String(Number(text)) === text ? Number(text) : text;
  try {
    return /^(true|false|\[.*\]|".*")$/.test(text) ? JSON.parse(text) : text || null;
  } catch {
    return text;
  }
}

/** Text that would be read back as something else is in quotation marks. */
const written = (value) =>
  typeof value === "string" && /^\S(.*\S)?$/.test(value) && typed(value) === value ? value : JSON.stringify(value);

export const assignments = (metadata) =>
  Object.entries(metadata).map(([key, value]) => `${key}=${written(value)}`);

/** A key that is given again makes a list. */
function parsed(text) {
  const given = new Map();
  for (const line of lines(text)) {
    const [, key, value] = /^([^=]*?)\s*=\s*(.*)$/.exec(line) ?? [];
    if (key === undefined) throw new Error(`“${line}” is not KEY=VALUE.`);
    given.set(key, new Set(given.get(key)).add(value));
  }
  const items = (each) => (["number", "boolean"].includes(typeof typed(each)) ? each : (typed(each) ?? []));
  const together = (texts) => (texts.length === 1 ? typed(texts[0]) : texts.flatMap(items));
  return new Map([...given].map(([key, texts]) => [key, together([...texts])]));
}

/** Only the keys that differ are sent, so that someone else's changes to other keys stay. */
function changes(before, after) {
  const keys = new Set([...before.keys(), ...after.keys()]);
  const differs = (key) => JSON.stringify(before.get(key)) !== JSON.stringify(after.get(key));
  return Object.fromEntries([...keys].filter(differs).map((key) => [key, after.get(key) ?? null]));
}

/** What a filter looks in: the name and the metadata. */
export const describing = ({ name, metadata = {} }) => [name, ...assignments(metadata)].join("\n");

export async function editMetadata({ api, overlays }, { id, name, metadata, sidecars }, onChanged) {
  const input = h("textarea.field", { rows: 6 }, assignments(metadata).join("\n"));
  const before = parsed(input.value);
  const label = h("label", {}, 'One on each line, as in year=2023 or tags=["audit", "tax"]', input);
  const removable = sidecars.map((sidecar) => {
    const body = h("p", {}, `What ${sidecar} says will no longer apply. What was typed stays.`);
    const action = async () => {
      await api.delete(`documents/${id}/sidecars`, { suffix: sidecar.slice(name.length) });
      row.remove();
      onChanged();
    };
    const remove = () =>
      overlays.dialog({ title: "Remove this file?", body, confirm: "Remove", danger: true, action });
    const row = h("p", {}, button(".link", remove, "Remove ", h("bdi", {}, sidecar)));
    return row;
  });
  const body = [label, h("div", {}, removable)];
  const action = async () => {
    await api.call("PATCH", `documents/${id}`, { json: { metadata: changes(before, parsed(input.value)) } });
    onChanged();
  };
  await overlays.dialog({ title: `Metadata of ${name}`, body, confirm: "Save", action });
}
