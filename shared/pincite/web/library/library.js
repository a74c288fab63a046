import { passwordHeader } from "../lib/api.js";
import { button, failure, fill, h, icon } from "../lib/dom.js";
import { byName, count, foldersOf, matches } from "../lib/format.js";
import { Access } from "./access.js";
import { describing, editMetadata } from "./metadata.js";
import { folderNamed, placed } from "./placing.js";
import { askForProductList, setProducts } from "./products.js";
import { documentRow, failureOf, isBusy, uploadRow } from "./rows.js";
import { Uploads } from "./uploads.js";

const POLL_MILLISECONDS = 1000;
const ROWS_AT_FIRST = 200;
// This visit's uploads are listed first, however long the list is.
const RANKS = { failedUpload: 0, uploading: 1, uploaded: 2, busy: 3, failed: 4, other: 5 };

export class Library {
  documents = [];
  folders = [];
  rows = new Map();
  /** The last attempts on each document, by id, for `documentRow`. A refusal shows until the next attempt. */
  attempts = new Map();
  shown = ROWS_AT_FIRST;

  /** `onListed` gets the documents each time that they have been fetched. */
  constructor(app, onListed) {
    Object.assign(this, { app, onListed });
    this.uploads = new Uploads(app, () => {
      this.draw();
      this.pollWhileBusy();
    });
    this.access = new Access(app, () => this.refresh());
    const writing = {
      products: this.editProducts,
      metadata: this.editMetadata,
      replace: this.replace,
      reprocess: this.reprocess,
      remove: this.remove,
    };
    this.actions = {
      open: ({ id, version }) => app.open({ document: id, version }),
      ask: ({ name }) => app.askAbout({ documents: [name] }),
    };
    for (const [name, action] of app.canWrite ? Object.entries(writing) : []) {
      this.actions[name] = app.overlays.reporting(action.bind(this));
    }
    if (app.takesPasswords) this.actions.unlock = this.actions.reprocess;
    const oninput = () => this.draw();
    this.filter = h("input.field", {
      type: "search",
      placeholder: "Filter",
      "aria-label": "Filter documents",
      oninput,
    });
    this.total = h("p.muted", { role: "status" });
    this.trouble = h("div");
    this.list = h("ul.entries");
    const showMore = () => {
      this.shown += ROWS_AT_FIRST;
      this.draw();
    };
    this.more = button(".button", showMore, "Show more");
    const header = h(
      "div.view-header",
      {},
      h("div.grow", {}, h("h2", { tabindex: -1 }, "Library"), this.total),
      this.filter,
    );
    const content = h(
      "div.column",
      {},
      header,
      app.canWrite && this.buildDropZone(),
      this.access.element,
      this.trouble,
      this.list,
      this.more,
    );
    this.element = h("section.view", { "aria-label": "Library" }, content);
  }

  buildDropZone() {
    const onchange = this.app.overlays.reporting(() => {
      const files = [...this.picker.files].map((file) => [file.name, file]);
      this.picker.value = "";
      return this.add(files);
    });
    this.picker = h("input", { type: "file", multiple: true, hidden: true, onchange });
    const hint = h("p.muted", {}, "or drop files and folders anywhere: PDF, Office, web pages, mail, pictures, text");
    this.folder = h("input.field", { placeholder: "No folder", autocapitalize: "none", spellcheck: "false" });
    this.folder.setAttribute("list", "upload-folders");
    this.folderOptions = h("datalist", { id: "upload-folders" });
    const add = button(".button.primary", () => this.picker.click(), icon("upload"), "Add files");
    return h(
      "div.adding",
      {},
      h("label", {}, "Put new files in the folder", this.folder, this.folderOptions),
      h("div.drop-zone", {}, add, hint, this.picker),
    );
  }

  async add(files, typedFolder = this.folder.value) {
    const named = () => files.map(([name, file]) => [folderNamed(typedFolder, this.folders) + name, file]);
    try {
      await this.fetch(); // anew, since someone else may have added one of these names meanwhile
    } catch (error) {
      for (const [name, file] of named()) this.uploads.addFailed(name, file, error);
      return;
    }
    this.upload(await placed(this.app.overlays, this.access, this.documents, named()));
  }

  /** Asks for a file to take the document's place, whatever that file is called. */
  replace({ name }) {
    const extension = (text) => text.slice(text.lastIndexOf(".")).toLowerCase();
    const onchange = () => {
      const [file] = picker.files;
      picker.remove();
      if (extension(file.name) === extension(name)) this.upload([[name, file]]);
      else this.app.overlays.toast(`Only a ${extension(name)} file can replace ${name}.`);
    };
    const oncancel = () => picker.remove();
    const picker = h("input", { type: "file", accept: extension(name), hidden: true, onchange, oncancel });
    this.element.appendChild(picker).click();
  }

  upload(files) {
    const known = new Map(this.documents.map((document) => [document.name.normalize("NFC"), document]));
    this.filter.value = "";
    this.element.scrollTop = 0;
    for (const [name, file] of files) this.uploads.add(name, file, known.get(name.normalize("NFC")));
    this.draw();
  }

  async fetch() {
    this.documents = (await this.app.api.all("documents")).sort(byName);
    const folders = [...new Set(this.documents.flatMap(({ name }) => foldersOf(name)))];
    await this.access.refresh(folders);
    const ruled = this.access.rules.flatMap(({ place }) => foldersOf(place));
    const all = [...new Set([...folders, ...ruled])];
    if (this.folderOptions && String(all) !== String(this.folders))
      fill(
        this.folderOptions,
        all.map((value) => h("option", { value })),
      );
    this.folders = all;
  }

  async refresh() {
    clearTimeout(this.timer);
    this.timer = null;
    try {
      await this.fetch();
      this.uploads.settle(this.documents);
      this.onListed(this.documents);
      fill(this.trouble);
    } catch (error) {
      fill(this.trouble, failure(error, () => this.refresh()));
    }
    this.draw();
    this.pollWhileBusy();
  }

  /** A big library costs more to list, so it is asked less often. */
  pollWhileBusy() {
    if (!this.uploads.isAwaited && !this.documents.some(isBusy)) return;
    this.timer ??= setTimeout(() => this.refresh(), POLL_MILLISECONDS + 5 * this.documents.length);
  }

  draw() {
    const uploads = [...this.uploads.items.values()];
    const found = this.documents.filter((document) => matches(describing(document), this.filter.value));
    const dismiss = (item) => () => {
      this.uploads.finish(item);
      this.draw();
    };
    const retry = ({ name, file }) => this.app.overlays.reporting(() => this.add([[name, file]], ""));
    const entries = [
      ...uploads.map((item) => ({
        rank: item.state === "failed" ? RANKS.failedUpload : RANKS.uploading,
        data: item,
        build: () => uploadRow(item, dismiss(item), retry(item)),
      })),
      ...found.map((document) => ({
        rank: this.rankOf(document),
        data: [document, this.attempts.get(document.id), this.access.of(document.name)],
        build: () =>
          documentRow(document, this.actions, this.attempts.get(document.id), this.access.of(document.name)),
      })),
    ];
    this.reconcile(entries.sort((a, b) => a.rank - b.rank).slice(0, this.shown));
    this.more.hidden = entries.length <= this.shown;
    this.filter.hidden = !this.documents.length;
    const total = this.documents.length ? count(this.documents.length, "document") : "No documents yet";
    const text = found.length < this.documents.length ? `${found.length} of ${total}` : total;
    if (this.total.textContent !== text) fill(this.total, text);
  }

  rankOf(document) {
    const isUploaded = this.uploads.documentIds.has(document.id);
    if (isBusy(document)) return isUploaded ? RANKS.uploading : RANKS.busy;
    if (failureOf(document)) return isUploaded ? RANKS.failedUpload : RANKS.failed;
    return isUploaded ? RANKS.uploaded : RANKS.other;
  }

  /** Rows that have not changed stay in place, so that polling takes away nobody's focus. */
  reconcile(entries) {
    const rows = new Map();
    for (const { data, build } of entries) {
      const key = JSON.stringify(data);
      rows.set(key, this.rows.get(key) ?? build());
    }
    for (const [key, row] of this.rows) if (!rows.has(key)) row.remove();
    [...rows.values()].forEach((row, index) => {
      if (this.list.children[index] !== row) this.list.insertBefore(row, this.list.children[index] ?? null);
    });
    this.rows = rows;
  }

  async editProducts(document) {
    const choice = await askForProductList(this.app.overlays, document);
    if (!choice) return;
    const work = choice.file ? "Linking the products…" : "Looking for products…";
    this.note(document, { work, products: null });
    const refusal = await setProducts(this.app, document, choice.file).catch((error) => error.message);
    this.note(document, { work: null, products: refusal });
    await this.refresh();
  }

  editMetadata(document) {
    return editMetadata(this.app, document, () => this.refresh());
  }

  async reprocess(document, password) {
    const options = { headers: passwordHeader(password) };
    try {
      await this.app.api.call("POST", `documents/${document.id}/reprocess`, options);
      this.note(document, { reprocess: null });
    } catch (error) {
      // An outage is not the document's fault. Its row stays as it is, with any password that was typed.
      if (!(error.status < 500)) throw error;
      this.note(document, { reprocess: error.message });
    }
    await this.refresh();
  }

  note({ id }, fields) {
    this.attempts.set(id, { ...this.attempts.get(id), ...fields });
    this.draw();
  }

  remove({ id, name }) {
    return this.app.overlays.dialog({
      title: "Remove this document?",
      body: h("p", {}, `${name} will no longer be searched, and citations of it will stop opening.`),
      confirm: "Remove",
      danger: true,
      action: async () => {
        await this.app.api.delete(`documents/${id}`);
        this.refresh();
      },
    });
  }
}
