// Uploaded under a second name, a document would escape its access rule. So the user is asked if that may be so.
import { h } from "../lib/dom.js";
import { SIDECAR } from "./uploads.js";

const LARGEST_COMPARED = 200_000_000;
const composed = (name) => name.normalize("NFC");
const baseName = (name) => composed(name).split("/").at(-1).toLowerCase();
const ownerOf = (name) => name.replace(SIDECAR, "");

/** The folder as the library spells it, with its slash. */
export function folderNamed(typed, folders) {
  const parts = typed.split(/[/\\]/).map((part) => part.trim());
  return parts.filter(Boolean).reduce((above, part) => {
    const own = composed(`${above}${part}/`);
    const alike = folders.filter((each) => composed(each).toLowerCase() === own.toLowerCase());
    return alike.includes(own) ? own : (alike[0] ?? own);
  }, "");
}

/** `files` is [name, File] pairs. Resolves to those to upload, under the names that the person means. */
export async function placed(overlays, access, documents, files) {
  const held = documents.filter(({ status }) => status !== "failed");
  const [names, namesakes] = [new Set(held.map(({ name }) => composed(name))), byKey(held, (d) => baseName(d.name))];
  const restricted = byKey(
    held.filter(({ name }) => access.ruleOf(name)),
    (each) => each.sha256,
  );
  const doubts = new Map();
  for (const [name, file] of files) {
    const owner = ownerOf(name);
    const isHeld = names.has(composed(owner));
    // A known name with a folder is deliberate. A bare one may not be: a browser gives no more of a single file.
    const isBare = !isHeld || !owner.includes("/");
    const isMeant = (other) =>
      isBare &&
      (composed(other.name).endsWith(`/${composed(owner)}`) ||
        (other.name.includes("/") && composed(owner).endsWith(`/${composed(other.name)}`)) ||
        access.isMoreOpen(owner, other.name));
    const alike = (namesakes.get(baseName(owner)) ?? []).filter(isMeant);
    const twins = restricted.size && name === owner ? (restricted.get(await digest(file)) ?? []) : [];
    const others = new Set([...alike, ...twins.filter((twin) => access.isMoreOpen(name, twin.name))]);
    const own = (namesakes.get(baseName(owner)) ?? []).find((each) => composed(each.name) === composed(owner));
    if (others.size && !(own && twins.includes(own)))
      doubts.set(owner, [...new Set([...(doubts.get(owner) ?? []), ...others])]);
  }
  const meant = doubts.size ? await askWhich(overlays, access, doubts, names) : new Map();
  if (!meant) return [];
  const clashes = files.map(([name]) => name).filter((name) => names.has(composed(name)) && !meant.has(ownerOf(name)));
  const replaces = clashes.length && (await askToReplace(overlays, clashes));
  return files
    .filter(([name]) => replaces || !clashes.includes(name))
    .map(([name, file]) => [(meant.get(ownerOf(name)) ?? ownerOf(name)) + name.slice(ownerOf(name).length), file]);
}

function byKey(items, keyOf) {
  const found = new Map();
  for (const item of items) {
    if (!found.has(keyOf(item))) found.set(keyOf(item), []);
    found.get(keyOf(item)).push(item);
  }
  return found;
}

/** Null where the browser has no digests, as over plain HTTP, or the file would not fit in memory. */
async function digest(file) {
  if (!crypto.subtle || file.size > LARGEST_COMPARED) return null;
  const bytes = new Uint8Array(await crypto.subtle.digest("SHA-256", await file.arrayBuffer()));
  return [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Asks which name each file is meant to have. Resolves to those names, or to null. None is preselected. */
async function askWhich(overlays, access, doubts, held) {
  const meant = new Map();
  const questions = [...doubts].map(([name, others], index) => {
    const choice = (target, verb) =>
      h(
        "label.choice",
        {},
        h("input", { type: "radio", name: `file${index}`, required: true, onchange: () => meant.set(name, target) }),
        h("span.grow", {}, verb, h("bdi", {}, target), h("small.muted", {}, access.of(target) ?? "Seen by everyone")),
      );
    const own = choice(name, held.has(composed(name)) ? "Replace " : "Add a new document, ");
    const choices = [...others.map((other) => choice(other.name, "Replace ")), own];
    return h("fieldset", {}, h("legend", {}, h("bdi", {}, name)), choices);
  });
  const chooseAll = (selector) => () => choices.querySelectorAll(selector).forEach((input) => input.click());
  const all = (selector, label) => h("button.link", { type: "button", onclick: chooseAll(selector) }, label);
  const shortcuts =
    doubts.size > 1 &&
    h("p", {}, all("legend + label input", "Replace each"), " · ", all("label:last-child input", "Keep each name"));
  const choices = h("div.choices", {}, questions);
  const body = [shortcuts, choices];
  return (await overlays.dialog({ title: "Which document is meant?", body, confirm: "Upload" })) ? meant : null;
}

function askToReplace(overlays, names) {
  const subject = names.length === 1 ? `${names[0]} is` : `${names.length} of these files are`;
  const body = h("p", {}, `${subject} already in the library.`);
  return overlays.dialog({ title: "Replace?", body, confirm: "Replace" });
}
