import { ApiError, unreachable } from "../lib/api.js";

const AT_ONCE = 3;
// Nothing tells us when a file turns out to be unchanged, so after this long we take it that it was.
const UNCHANGED_AFTER_MILLISECONDS = 20_000;
export const SIDECAR = /\.(products\.(csv|json)|(pincite|metadata)\.json)$/i;

const newestVersion = (document) => document?.pending?.version ?? document?.version ?? 0;
const failed = ({ message, status }) => ({ state: "failed", error: message, isRefused: status < 500 });

/** Files on their way in: `queued`, `sending`, `sent` (but not yet listed as a document) or `failed`. */
export class Uploads {
  items = new Map();
  /** The ids of the documents that were uploaded in this visit. */
  documentIds = new Set();
  watchUntil = 0;

  constructor({ api, overlays }, onChange) {
    Object.assign(this, { api, overlays, onChange });
  }

  inState(...states) {
    return [...this.items.values()].filter(({ state }) => states.includes(state));
  }

  /** Whether the library may yet change because of an upload. */
  get isAwaited() {
    return this.inState("sent").length > 0 || Date.now() < this.watchUntil;
  }

  add(name, file, replaced) {
    this.items.set(name, { name, file, state: "queued", share: 0, before: newestVersion(replaced) });
    this.startNext();
  }

  addFailed(name, file, error) {
    this.items.set(name, { name, file, ...failed(error) });
    this.onChange();
  }

  startNext() {
    const free = AT_ONCE - this.inState("sending").length;
    for (const item of this.inState("queued").slice(0, free)) this.send(item).then(() => this.startNext());
    this.onChange();
  }

  async send(item) {
    item.state = "sending";
    try {
      const target = await this.api.call("POST", "documents", {
        json: { name: item.name, size: item.file.size },
      });
      await post(target, item.file, (share) => {
        item.share = share;
        this.onChange();
      });
      Object.assign(item, { state: "sent", sentAt: Date.now(), documentId: target.document_id });
      this.documentIds.add(target.document_id);
      if (SIDECAR.test(item.name)) {
        this.watchUntil = Date.now() + UNCHANGED_AFTER_MILLISECONDS; // its document says if it is wrong
        this.finish(item, `${item.name} was uploaded for its document.`);
      }
    } catch (error) {
      Object.assign(item, failed(error));
    }
  }

  /** Drops the uploads that the library's own list now accounts for. */
  settle(documents) {
    const byId = new Map(documents.map((document) => [document.id, document]));
    for (const item of this.inState("sent")) {
      if (newestVersion(byId.get(item.documentId)) > item.before) this.finish(item);
      else if (item.before && Date.now() - item.sentAt > UNCHANGED_AFTER_MILLISECONDS) {
        this.finish(item, `${item.name} has not changed.`);
      }
    }
  }

  finish(item, message) {
    this.items.delete(item.name);
    if (message) this.overlays.toast(message);
  }
}

/** fetch cannot report an upload's progress. */
function post({ url, fields }, file, onProgress) {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) form.append(name, value);
  form.append("file", file); // S3 ignores every field after the file
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", url);
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    request.onerror = () => reject(unreachable());
    request.onload = () => {
      const { status, response } = request;
      const detail = `The upload was refused with error ${status}.`;
      if (status < 300) resolve();
      else reject(new ApiError({ detail, ...response, status }));
    };
    request.send(form);
  });
}

/** [name, File] for all that was dropped. A file in a dropped folder is named by its path. */
export async function droppedFiles(transfer) {
  const found = [...transfer.items]
    .filter(({ kind }) => kind === "file")
    .map((item) => {
      const entry = item.webkitGetAsEntry();
      const file = item.getAsFile();
      return entry?.isDirectory ? filesBelow(entry) : [[file.name, file]];
    });
  return (await Promise.all(found)).flat();
}

async function filesBelow(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((...done) => entry.file(...done))]];
  const reader = entry.createReader();
  const files = [];
  for (;;) {
    const batch = await new Promise((...done) => reader.readEntries(...done));
    if (!batch.length) return files;
    files.push(...(await Promise.all(batch.map(filesBelow))).flat());
  }
}
