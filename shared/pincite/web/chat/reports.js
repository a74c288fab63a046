// Copying an answer and saving a conversation. The server words both, as it does for the command line.
import { h } from "../lib/dom.js";

function report({ api, sharesLinks }, turns) {
  const sent = turns.map(({ question, answer }) => ({ question, answer: { ...answer, sources: [] } }));
  return api.call("POST", "reports", { json: { turns: sent, page_url: sharesLinks ? api.base.href : null } });
}

export async function copyAnswer(app, question, answer) {
  const written = report(app, [{ question, answer }]);
  const as = (type, field) => [type, written.then((forms) => new Blob([forms[field]], { type }))];
  try {
    // Safari allows copying only during the click, so the clipboard is given promises.
    const item = new ClipboardItem(Object.fromEntries([as("text/html", "html"), as("text/plain", "text")]));
    await navigator.clipboard.write([item]);
    app.overlays.toast("Answer copied");
  } catch {
    await app.overlays.copy((await written).text, "Answer copied");
  }
}

export async function saveConversation(app, id) {
  const { title, turns } = await app.api.get(`conversations/${encodeURIComponent(id)}`);
  const { markdown } = await report(app, turns);
  const href = URL.createObjectURL(new Blob([markdown], { type: "text/markdown" }));
  const name = title.replace(/[^\p{L}\p{N}]+/gu, " ").trim() || "Conversation";
  h("a", { href, download: `${name}.md` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
