import { button, fill, h, icon, notice, onReturn } from "../lib/dom.js";
import { OpenQuestions } from "./open-questions.js";
import { Scope } from "./scope.js";
import { Turn } from "./turn.js";

const INTERRUPTED = new Error("This question was not answered before the page was left.");
const ALL_GONE = "That conversation is no longer available. Your next question starts a new one.";
const SOME_GONE = "Some earlier answers are no longer available.";

/**
 * A conversation and the box to ask in. `onBegun` gets the open question that begins a conversation,
 * `onSaved` is called after each answer that the server has stored, and `onGone` after something has been
 * cleared that the server no longer shows.
 */
export class Chat {
  conversationId = null;
  /** The open question on show while its conversation has no id yet. */
  first = null;

  constructor(app, { welcome, onBegun = () => {}, onSaved = () => {}, onGone }) {
    Object.assign(this, { app, welcome, onBegun, onSaved, onGone, scope: new Scope(app) });
    this.open = new OpenQuestions(app.openQuestions);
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
    // A refusal of a question, a vote or a cited page may mean that a new rule hides the conversation too.
    for (const api of [app.api, app.sharedApi].filter(Boolean))
      api.onNotFound = (method, path) => (method === "GET" && path.startsWith("conversations/")) || this.verify();
    onReturn(() => this.verify());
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
    return h("form.composer.column", { onsubmit }, this.scope.notice, box);
  }

  /** Shows an empty conversation, a stored one's open questions, or `first`. Answers under way continue. */
  reset(conversationId = null, first = null) {
    Object.assign(this, { conversationId, first, api: this.app.api, loading: null });
    fill(this.announcer);
    const open = first ? [first] : this.open.of(conversationId);
    for (const each of open.filter(({ turn }) => !turn)) {
      each.turn = new Turn(each.question, each.scope);
      each.turn.showError(INTERRUPTED, () => this.retry(each));
    }
    fill(this.turns, conversationId || open.length ? open.map(({ turn }) => turn.element) : this.welcome);
    if (!this.scope.isFixed) this.scope.set(open.at(-1)?.scope ?? {});
    this.setAsking(open.at(-1)?.asking ?? null);
  }

  /** Drops a conversation that has been deleted. */
  forget(id) {
    for (const open of this.open.of(id)) open.asking?.abort();
    this.open.drop(({ conversationId }) => conversationId === id);
    if (id === this.conversationId) this.reset();
  }

  /** Drops everything, when another user takes over. */
  forgetAll() {
    for (const open of this.open.all) open.asking?.abort();
    this.open.drop(() => true);
    this.input.value = "";
    this.reset();
  }

  /** Clears what the server no longer shows of this conversation, and adds what another tab has asked. */
  async verify() {
    const id = this.conversationId;
    if (!id) return;
    const shown = [...this.turns.querySelectorAll("[data-answer]")];
    const stored = await this.fetchConversation(id).catch((error) => error.status === 404 && { turns: [] });
    if (!stored || id !== this.conversationId) return;
    const isGone = (turn) => turn.isConnected && !stored.turns.some(({ answer }) => answer.id === turn.dataset.answer);
    if (stored.turns.length && !shown.some(isGone)) {
      if (shown.length && !this.asking) this.showTurns(stored);
      return;
    }
    if (stored.turns.length) this.load(id);
    else this.startOver(id);
    this.app.overlays.toast(stored.turns.length ? SOME_GONE : ALL_GONE);
    this.onGone();
  }

  /** Leaves a conversation that is gone. What was not answered waits in the box, and the scope stays. */
  startOver(id) {
    const scope = this.scope.shown;
    const texts = new Set([this.open.of(id).at(-1)?.question, this.input.value]);
    this.input.value = [...texts].filter(Boolean).join("\n");
    this.forget(id);
    if (!this.scope.isFixed) this.scope.set(scope);
  }

  load(id) {
    this.reset(id);
    const isShown = () => this.loading === loading;
    const loading = this.fetchConversation(id).then(
      (found) => isShown() && this.showStored(found),
      (error) => isShown() && this.showLoadError(id, error),
    );
    this.loading = loading;
  }

  /** Fetches the user's own conversation, or else one shared by all who have the server's token. */
  async fetchConversation(id) {
    const from = async (api) => ({ api, ...(await api.get(`conversations/${encodeURIComponent(id)}`)) });
    return from(this.app.api).catch((error) => {
      if (error.status === 404 && this.app.sharedApi) return from(this.app.sharedApi);
      throw error;
    });
  }

  showStored(stored) {
    const { api, id, turns } = stored;
    this.api = api;
    const last = turns.at(-1);
    // A deployed tenant finishes an answer that the page has left.
    for (const open of this.open.of(id).filter((each) => !each.asking && each.question === last?.question))
      this.close(open).remove();
    if (!this.open.of(id).length) this.scope.set(last?.scope ?? {});
    this.showTurns(stored);
    this.scrollTo(this.turns.lastElementChild);
  }

  /** Adds the turns that are not shown yet, each in its place. */
  showTurns({ api, turns, votes }) {
    let before = null;
    for (const { question, scope, answer } of turns) {
      let element = this.turns.querySelector(`[data-answer="${answer.id}"]`);
      if (!element) {
        const turn = new Turn(question, scope);
        turn.showAnswer({ ...this.app, api }, answer, votes);
        element = this.turns.insertBefore(turn.element, before ? before.nextSibling : this.turns.firstChild);
      }
      before = element;
    }
  }

  showLoadError(id, error) {
    const isGone = error.status === 404;
    if (isGone) this.conversationId = null;
    const again = !isGone && button(".link", () => this.load(id), "Load it again");
    this.turns.prepend(notice("danger", "warning", error.message, " ", again));
  }

  async submit() {
    await this.loading; // it sets the scope
    const question = this.input.value.trim();
    if (!question || this.asking) return this.input.focus();
    this.input.value = "";
    this.passOverFailed();
    this.ask(question);
  }

  /** Drops the failed questions, since the user has seen them and moved on. */
  passOverFailed() {
    this.open.drop(({ turn, asking }) => !asking && turn?.element.isConnected);
  }

  async ask(question) {
    const { api, conversationId } = this;
    const [scope, asking] = [this.scope.shown, new AbortController()];
    const turn = new Turn(question, scope);
    const open = { conversationId, question, scope, turn, asking };
    this.open.add(open);
    if (!conversationId) this.onBegun((this.first = open));
    this.welcome.remove();
    this.turns.append(turn.element);
    this.setAsking(asking);
    turn.showStage("searching");
    this.scrollTo(turn.element);
    try {
      const onEvent = (name, data) => {
        if (name === "status") turn.showStage(data.stage, data.searches);
        if (name === "delta") turn.append(data.text);
        if (name === "step") turn.addStep(data);
        if (name === "step" && turn.element.isConnected) fill(this.announcer, data.summary);
      };
      const answer = await this.scope.askOf((fields) =>
        api.chat({ question, conversation_id: conversationId, ...fields }, asking.signal, onEvent),
      );
      turn.showAnswer({ ...this.app, api }, answer);
      open.conversationId = answer.conversation_id;
      if (this.close(open).isConnected) {
        this.conversationId = answer.conversation_id;
        fill(this.announcer, turn.spoken);
      }
      this.onSaved();
      if (conversationId) this.verify();
    } catch (error) {
      if (!asking.signal.aborted) this.showFailure(open, error);
      else {
        if (this.close(open).isConnected) fill(this.announcer, "Stopped");
        turn.showStopped(() => this.retry(open));
      }
    }
    open.asking = null;
    if (this.asking === asking) this.setAsking(null);
  }

  showFailure(open, error) {
    const { turn, question, conversationId } = open;
    turn.showError(error, () => this.retry(open));
    if (!turn.element.isConnected) {
      const place = conversationId ? "in its conversation" : "under New chat";
      this.app.overlays.toast(`“${question}” was not answered. It waits ${place}.`);
    } else if (error.status === 400 || error.status === 413) this.input.value ||= question;
    else if (error.status === 404) this.app.overlays.reporting(() => this.scope.check())();
  }

  /** Takes the question off the open ones, and returns its element. */
  close(open) {
    this.open.drop((each) => each === open);
    return open.turn.element;
  }

  retry(open) {
    if (this.asking) return;
    this.close(open).remove();
    this.input.focus();
    this.ask(open.question);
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
