import { fill, h } from "../lib/dom.js";
import { laidOver } from "../viewer/page-views.js";
import { Viewer } from "../viewer/viewer.js";
import { markWithinMarks } from "./words.js";

/** The viewer, as one side of a change: with the words that differ set apart within the quote. */
export class SideViewer extends Viewer {
  /** `side` is "before" or "after". */
  constructor(app, side, onClose) {
    super({ ...app, open: ({ document }) => (location.hash = `view=library&document=${document}`) }, onClose);
    this.side = side;
    this.element.className = `side-viewer ${side}`;
    this.element.ariaLabel = side === "before" ? "Before" : "After";
    this.actions.nextSibling.remove(); // both sides close together
  }

  /** `compared` is this side's version. If that lacks the change, it shows where the change would stand. */
  show(change, compared) {
    Object.assign(this, { change, compared });
    const own = change[this.side];
    const [start, end] = own ? [own.start_position, own.end_position] : (change.opposite_span ?? []);
    this.element.classList.toggle("lacks", !own);
    this.element.classList.toggle("whole", change.kind === "added" || change.kind === "removed");
    return this.open({ document: compared.document_id, version: compared.version, start, end });
  }

  describe() {
    super.describe();
    fill(this.title, h("span.muted", {}, `${this.element.ariaLabel} · `), this.compared.name);
    const lack = this.side === "before" ? "It was not here yet." : "It is no longer here.";
    fill(this.remarks, !this.change[this.side] && h("p.muted", {}, lack));
  }

  replaceView(view, extra) {
    const { change, side, page } = this;
    if (change[side] && view.matches(".page-picture")) {
      const boxes = change.words.flatMap((words) => words[`${side}_boxes`]);
      for (const box of boxes.filter(({ page_number }) => page_number === page))
        view.querySelector(".highlights").append(laidOver(box, h("div.word")));
    } else if (change[side]) {
      markWithinMarks(view, change, side, this.outline.page_ends[page - 2] ?? 0);
    }
    if (!change[side] && view.matches(".page-picture")) view.querySelector("img").alt = `Page ${this.ownPage}`;
    super.replaceView(view, change[side] && extra);
    // A row or a sentence may be longer than the view is wide.
    view.querySelector(".word, del, ins")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
}
