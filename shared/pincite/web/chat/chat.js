import { fill, h, icon, notice } from "../lib/dom.js";
import { Scope } from "./scope.js";
import { Turn } from "./turn.js";

/** A conversation and the box to ask in. `onSaved` is called after each answer that the server has stored. */
export class Chat {
  conversationId = null;

  constructor(app, { welcome, onSaved = () => {} }) {
    Object.assign(this, { app, welcome, onSaved, scope: new Scope(app) });
    this.turns = h("div.column");
    this.scroller = h("div.transcript", {}, this.turns);
    this.announcer = h("p.unseen", { role: "status" });
    this.element = h(
      "section.chat",
      { "aria-label": "Chat" },
      this.scroller,
      this.buildComposer(),
      this.announcer,
    );
    this.reset();
  }

  buildComposer() {
    const onkeydown = (event) => {
      if (event.key === "Escape") this.asking?.abort();
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      if (!this.asking) this.submit();
    };
    const onsubmit = (event) => {
      event.preventDefault();
      if (this.asking) this.asking.abort();
      else this.submit();
    };
    this.input = h("textarea", {
      rows: 1,
      dir: "auto",
      "aria-label": "Your question",
      enterkeyhint: "send",
      onkeydown,
    });
    this.send = h("button.send");
    const box = h("div.composer-box", {}, this.input, h("div.row", {}, this.scope.element, this.send));
    return h("form.composer.column", { onsubmit }, box);
  }

  /** Starts an empty conversation. */
  reset(conversationId = null) {
    this.asking?.abort();
    this.conversationId = conversationId;
    fill(this.turns, !conversationId && this.welcome);
    this.setAsking(null);
  }

  async load(id) {
    this.reset(id);
    try {
      const { turns } = await this.app.api.get(`conversations/${encodeURIComponent(id)}`);
      if (this.conversationId !== id) return;
      const shown = turns.map(({ question, answer }) => {
        const turn = new Turn(this.app, question);
        turn.showAnswer(answer);
        return turn.element;
      });
      this.turns.prepend(...shown);
      this.scrollTo(shown.at(-1));
    } catch (error) {
      if (this.conversationId !== id) return;
      this.reset();
      fill(this.turns, notice("danger", "warning", error.message));
    }
  }

  submit() {
    const question = this.input.value.trim();
    if (!question) return this.input.focus();
    this.input.value = "";
    this.ask(question);
  }

  async ask(question) {
    const turn = new Turn(this.app, question);
    const asking = new AbortController();
    this.welcome.remove();
    this.turns.append(turn.element);
    this.setAsking(asking);
    turn.showStage("searching");
    this.scrollTo(turn.element);
    try {
      const request = { question, conversation_id: this.conversationId, ...this.scope.request };
      const answer = await this.app.api.chat(request, asking.signal, (name, data) => {
        if (name === "status") turn.showStage(data.stage, data.searches);
        if (name === "delta") turn.append(data.text);
      });
      this.conversationId = answer.conversation_id;
      turn.showAnswer(answer);
      fill(this.announcer, turn.reply.firstChild.textContent);
      this.onSaved();
    } catch (error) {
      if (asking.signal.aborted) turn.showStopped();
      else turn.showError(error, () => this.retry(turn, question));
      if (error.status === 400 || error.status === 413) this.input.value ||= question;
    }
    if (this.asking === asking) this.setAsking(null);
  }

  retry(turn, question) {
    if (this.asking) return;
    turn.element.remove();
    this.input.focus();
    this.ask(question);
  }

  setAsking(asking) {
    this.asking = asking;
    this.send.title = this.send.ariaLabel = asking ? "Stop" : "Ask";
    this.input.placeholder = this.welcome.parentNode ? "Ask a question" : "Ask a follow-up";
    fill(this.send, icon(asking ? "stop" : "send"));
  }

  /** Puts a question at the top, and leaves the reader in charge of scrolling while its answer grows. */
  scrollTo(turn) {
    if (turn) this.scroller.scrollTop = turn.offsetTop + turn.clientTop;
  }
}
