import { versionLinks } from "../compare/versions.js";
import { button, h, icon, iconButton } from "../lib/dom.js";
import { count, pageList } from "../lib/format.js";
import { secretForm } from "../lib/overlays.js";
import { assignments } from "./metadata.js";

const LOCKED = /is password protected|password does not open/;

const bar = (name, share) =>
  h("progress", { max: 1, value: share || null, "aria-label": `Progress of ${name}` });
const problem = (tone, ...text) => h(`p.problem.${tone}`, {}, icon("warning"), h("span", {}, ...text));
const row = (body, actions) =>
  h("li.entry", {}, icon("file"), h("div.grow", {}, body), h("div.row", {}, actions));

export const isBusy = (document) => (document.pending ?? document).status === "processing";
export const failureOf = (document) => (document.pending ?? document).error;

export function uploadRow({ name, state, share, error, isRefused }, dismiss, retry) {
  const doing = { queued: "Waiting to upload", sending: "Uploading", sent: "Uploaded; waiting to be read" }[
    state
  ];
  const progress = doing
    ? [h("p.muted", {}, doing), bar(name, state === "sending" && share)]
    : problem("danger", error, " ", !isRefused && button(".link", retry, "Try again"));
  const settled = state === "failed" || state === "sent";
  return row([h("bdi.name", {}, name), progress], settled && iconButton("close", `Dismiss ${name}`, dismiss));
}

/**
 * `actions` has open and ask; for a writer products, metadata, replace, reprocess and remove; and unlock
 * where a password can be used. `attempts` has the reasons why its last `products` and `reprocess` were
 * refused, if they were, and the `work` on its products that is under way.
 */
export function documentRow(document, actions, attempts = {}, seenBy = null) {
  const { name, status, pending } = document;
  const metadata = assignments(document.metadata);
  const ready = status === "ready";
  const action = (iconName, label, handler) =>
    handler && iconButton(iconName, `${label} ${name}`, () => handler(document));
  const failure = (error, ...lead) =>
    error &&
    (LOCKED.test(error) ? locked(document, error, lead, actions.unlock) : problem("danger", lead, error));
  return row(
    [
      ready ? button(".name", () => actions.open(document), h("bdi", {}, name)) : h("bdi.name", {}, name),
      h("p.muted", {}, [summary(document), seenBy].filter(Boolean).join(" · ")),
      metadata.length > 0 && h("p.muted.clamped", { dir: "auto" }, metadata.join(" · ")),
      versionLinks(document),
      isBusy(document) && bar(name, document.progress),
      failure(attempts.reprocess) ||
        failure(document.error) ||
        failure(pending?.error, "The new version failed, so the earlier one stays. "),
      attempts.work && [h("p.muted", { role: "status" }, attempts.work), bar(`the products of ${name}`)],
      attempts.products && problem("danger", "The products were not changed. ", attempts.products),
      unreadPages(document.unread_pages),
      document.warnings.map((warning) => problem("warning", warning)),
    ],
    [
      ready && action("chat", "Ask about", actions.ask),
      ready && !attempts.work && action("tag", "Set the products of", actions.products),
      action("text", "Edit the metadata of", actions.metadata),
      action("upload", "Replace", actions.replace),
      action("refresh", "Reprocess", actions.reprocess),
      action("trash", "Remove", actions.remove),
    ],
  );
}

/** The server's message is for the command line, so the page has its own. */
function locked(document, error, lead, unlock) {
  if (!unlock) return problem("danger", lead, "This PDF is protected: it takes a copy without a password.");
  const why = /does not open/.test(error)
    ? "That password does not open this PDF."
    : "This PDF is protected. Its password is used once, and is not stored.";
  const form = secretForm(`Password of ${document.name}`, "Read it", (password) =>
    unlock(document, password),
  );
  return [problem("danger", lead, why), form];
}

function summary({ status, pending, total_pages, chunk_count, outdated, updated_at }) {
  const facts = [
    { processing: "Reading", ready: "Ready", failed: "Failed" }[status],
    total_pages && count(total_pages, "page"),
    status === "ready" && count(chunk_count, "chunk"),
    updated_at && new Date(updated_at).toLocaleDateString(undefined, { dateStyle: "medium" }),
    pending?.status === "processing" && "reading a new version",
    outdated && "read with older settings",
  ];
  return facts.filter(Boolean).join(" · ");
}

function unreadPages(unread) {
  const byReason = new Map();
  for (const { page_number, reason } of unread) {
    if (!byReason.has(reason)) byReason.set(reason, []);
    byReason.get(reason).push(page_number);
  }
  return [...byReason].map(([reason, pages]) =>
    problem("warning", h("strong", {}, `Not read: ${pageList(pages)}. `), reason),
  );
}
