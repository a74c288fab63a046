import { button, fill, h, notice, whileBusy } from "./dom.js";

const TOAST_MILLISECONDS = 5000;
const [DONE, SET_ASIDE] = ["done", "set aside"];

/** Dialogs and passing messages, shown inside `root` so that they work in a shadow tree too. */
export class Overlays {
  constructor(root) {
    this.root = root;
    this.toasts = root.appendChild(h("div.toasts", { role: "status" }));
  }

  toast(message) {
    const toast = this.toasts.appendChild(h("div.toast", {}, message));
    setTimeout(() => toast.remove(), TOAST_MILLISECONDS + 30 * message.length);
  }

  /** Wraps a handler so that a failure is shown instead of lost. */
  reporting(action) {
    return async (...args) => {
      try {
        return await action(...args);
      } catch (error) {
        this.toast(error.message);
      }
    };
  }

  /**
   * Resolves to true once the person has confirmed and `action` is done. If that throws or gives false, the
   * dialog stays, with all that was typed in it. `aside` is a third way out: `{label, action}`.
   */
  dialog({ title, body, confirm, danger = false, action, aside }) {
    const refusal = h("div.refusal");
    const attempt = async (act) => {
      fill(refusal);
      try {
        if ((await act?.()) !== false) dialog.close(DONE);
      } catch (error) {
        if (dialog.isConnected) fill(refusal, notice("danger", "warning", error.message));
        else this.toast(error.message);
      }
    };
    const run = (act) => whileBusy(submit, () => attempt(act));
    const onsubmit = (event) => {
      event.preventDefault();
      run(action);
    };
    const submit = h(`button.button.${danger ? "danger" : "primary"}`, {}, confirm);
    const buttons = [
      aside && button(".link", () => run(aside.action), aside.label),
      button(".button", () => dialog.close(), "Cancel"),
      submit,
    ];
    const form = h(
      "form",
      { onsubmit },
      h("h2", {}, title),
      h("div.dialog-body", {}, body),
      refusal,
      h("div.dialog-actions", {}, buttons),
    );
    const dialog = this.root.appendChild(h("dialog", { "aria-label": title }, form));
    dialog.showModal();
    return new Promise((resolve) => {
      dialog.addEventListener("close", () => {
        if (dialog.returnValue === SET_ASIDE) return;
        dialog.remove();
        resolve(dialog.returnValue === DONE);
      });
    });
  }

  async copy(text, confirmation) {
    try {
      await navigator.clipboard.writeText(text);
      this.toast(confirmation);
    } catch {
      // There is no clipboard over plain HTTP, or where the browser withholds it.
      const onfocus = (event) => event.target.select();
      const body = h(
        "textarea.field",
        { readonly: true, rows: 5, "aria-label": "Text to copy", onfocus },
        text,
      );
      await this.dialog({ title: "Copy this", body, confirm: "Done" });
    }
  }
}

/** Hides the open dialogs without ending them, and returns a function that shows them again. */
export function setDialogsAside(root) {
  const dialogs = [...root.querySelectorAll("dialog[open]")];
  for (const dialog of dialogs) dialog.close(SET_ASIDE);
  return () => {
    for (const dialog of dialogs) Object.assign(dialog, { returnValue: "" }).showModal();
  };
}

/** A form that asks for one secret, such as a token or a PDF's password. */
export function secretForm(label, action, onSecret) {
  const input = h("input.field", { type: "password", required: true, autocomplete: "off" });
  const submit = h("button.button.primary", {}, action);
  const onsubmit = (event) => {
    event.preventDefault();
    return whileBusy(submit, () => onSecret(input.value));
  };
  return h("form.secret", { onsubmit }, h("label", {}, label, input), submit);
}
