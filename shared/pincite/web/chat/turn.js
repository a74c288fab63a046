import { button, fill, h, iconButton, notice } from "../lib/dom.js";
import { markdown } from "../lib/markdown.js";
import { placeOf } from "../viewer/places.js";
import { answerText } from "./answer-text.js";
import { cellPositions, meantColumns } from "./cited-rows.js";
import { citationCard, pageLinks, searchList, sourceList } from "./evidence.js";
import { keepChipsWithPunctuation, stackWhenTooWide } from "./fitting.js";
import { copyAnswer, saveConversation } from "./reports.js";
import { resultTables } from "./results.js";
import { scopeLine } from "./scope.js";
import { coverageLine, foldedSteps, stepItem, stepList } from "./steps.js";
import { votes } from "./votes.js";
import { wordsOnly, workingList } from "./working.js";

const STAGES = {
  searching: "Searching the documents…",
  waking: "Waking the search index. After a quiet spell this can take half a minute…",
  answering: "Writing the answer…",
  checking: "Checking the citations…",
};
const INCOMPLETE = "Incomplete.";

const titled = (tone, name, title, text) => notice(tone, name, h("strong", {}, title), " ", text);

/** One question and its answer, from the first status to the last citation. */
export class Turn {
  text = "";
  steps = [];

  constructor(question, scope) {
    this.question = question;
    this.draft = h("div.prose", { dir: "auto" });
    this.status = h("p.status", { role: "status" });
    this.stepList = stepList([]);
    this.reply = h("div.reply", {}, this.stepList, this.draft, this.status);
    const asked = h("div", {}, h("h2.question", { dir: "auto" }, question), scopeLine(scope));
    this.element = h("article.turn", {}, asked, this.reply);
  }

  showStage(stage, searches) {
    fill(this.status, h("span.spinner"), STAGES[stage]);
    if (searches?.length > 1) this.status.after(searchList(searches));
  }

  /** What was written before a step is no part of the answer. */
  addStep(step) {
    this.text = "";
    fill(this.draft);
    this.reply.querySelector(".searches")?.remove();
    this.steps.push(step);
    this.stepList.append(stepItem(step));
  }

  append(text) {
    this.text += text;
    this.frame ??= requestAnimationFrame(() => {
      this.frame = null;
      fill(this.draft, markdown(this.text));
    });
  }

  showStopped(retry) {
    const unchecked = this.text ? "What is above has not been checked against the documents." : "";
    const again = button(".link", retry, "Ask again");
    const stopped = titled("info", "stop", "Stopped.", [unchecked, " ", again]);
    fill(this.reply, foldedSteps(this.steps), this.draft, stopped);
  }

  showError(error, retry) {
    fill(this.reply, notice("danger", "warning", error.message, " ", button(".link", retry, "Try again")));
  }

  showAnswer(app, answer, stored = []) {
    this.app = app;
    this.element.dataset.answer = answer.id;
    const meant = (citation) => meantColumns(citation, answer, this.question);
    const show = (cited) => this.openCitation(cited, cited, cellPositions(cited, meant(cited)));
    const showOperand = (cited, operand) => this.openCitation(cited, operand, String(operand.start_position));
    const chip = (citation) => {
      const title = citation.reference + (citation.kind === "picture" ? ", read from a picture" : "");
      const attributes = {
        type: "button",
        "aria-label": `Citation ${citation.number}: ${title}`,
        title,
        "data-citation": citation.number,
      };
      return h("button.chip", { ...attributes, onclick: () => show(citation) }, String(citation.number));
    };
    const card = (citation) => {
      const thumbs = votes(app, answer, stored, citation.number);
      return citationCard(app.api, citation, meant(citation), () => show(citation), thumbs);
    };
    const declined = answer.status === "no_answer";
    const unconfirmed = answer.citation_method === "retrieved";
    const action = (name, label, act) => iconButton(name, label, app.overlays.reporting(act));
    const id = answer.conversation_id;
    const copy = action("copy", "Copy the answer", () => copyAnswer(app, this.question, answer));
    const save = id && action("download", "Download the conversation", () => saveConversation(app, id));
    // The warning comes first, since a long list would push it off the screen.
    const lack = answer.partial && answer.warnings.find((warning) => warning.startsWith(INCOMPLETE));
    const said = [
      lack && titled("warning", "partial", INCOMPLETE, lack.slice(INCOMPLETE.length)),
      declined ? titled("info", "none", "No answer.", answer.answer) : answerText(answer, chip),
    ].filter(Boolean);
    this.spoken = said.map(({ textContent }) => textContent).join(" ");
    this.reply.classList.toggle("unconfirmed", unconfirmed);
    fill(
      this.reply,
      foldedSteps(answer.steps),
      said,
      answer.status === "incomplete" &&
        titled("warning", "cut", "Cut short.", "The answer ended before it was complete."),
      unconfirmed &&
        titled(
          "warning",
          "question",
          "Unconfirmed pages.",
          "These were searched, but nothing ties the answer to them.",
        ),
      answer.warnings.map((warning) => warning !== lack && notice("warning", "warning", warning)),
      resultTables(answer, (place, row) => this.open(placeOf(place), [row])),
      workingList(answer, showOperand),
      wordsOnly(answer),
      answer.citations.length > 0 &&
        h("ol.citations", { "aria-label": "Citations" }, answer.citations.map(card)),
      pageLinks(answer, app.open),
      coverageLine(answer),
      h(
        "div.reply-footer",
        {},
        sourceList(answer, app.open),
        h("div.row", {}, !declined && copy, save, votes(app, answer, stored)),
      ),
    );
    keepChipsWithPunctuation(this.reply);
    this.reply.querySelectorAll(".scrolls:has(table)").forEach(stackWhenTooWide);
  }

  /** `part` is the citation, or one figure of it. */
  openCitation(citation, part, cells) {
    const elements = this.element.querySelectorAll(`[data-citation="${citation.number}"]`);
    this.open({ ...placeOf(part), cells }, elements);
  }

  /** Shows a place in the viewer, and marks the elements that stand for it. */
  open(place, elements) {
    // The viewer narrows the chat and so rewraps it. Keep this turn where the reader has it.
    const { top } = this.element.getBoundingClientRect();
    this.app.open(place);
    this.element.closest(".transcript").scrollBy(0, this.element.getBoundingClientRect().top - top);
    this.element
      .getRootNode()
      .querySelectorAll(".opened")
      .forEach((other) => other.classList.remove("opened"));
    elements.forEach((mine) => mine.classList.add("opened"));
  }
}
