// Bringing a quote into sight.
const MARGIN_PIXELS = 16;
const MOST_OF_VIEW_FOR_HEADER = 0.6;

function around(elements) {
  const boxes = elements.map((element) => element.getBoundingClientRect());
  const edge = (side, pick) => pick(...boxes.map((box) => box[side]));
  const [left, top] = [edge("left", Math.min), edge("top", Math.min)];
  return new DOMRect(left, top, edge("right", Math.max) - left, edge("bottom", Math.max) - top);
}

/** The part of the stage that a grid's header, row numbers and labels leave free when they stick to its edges. */
function uncovered(stage, row) {
  const { left, top } = stage.getBoundingClientRect();
  const head = row?.closest("table").tHead;
  head?.classList.toggle("loose", head.offsetHeight > MOST_OF_VIEW_FOR_HEADER * stage.clientHeight);
  const down = head && !head.matches(".loose") && !head.contains(row) ? head.offsetHeight : 0;
  const stuck = row?.querySelectorAll(".address, .label") ?? [];
  const across = [...stuck].reduce((sum, cell) => sum + cell.offsetWidth, 0);
  return new DOMRect(left + across, top + down, stage.clientWidth - across, stage.clientHeight - down);
}

/** Centres the first of `choices` that fits, or else shows where the last begins. */
function shift(choices, view, edge, size) {
  const box = choices.find((each) => each[size] <= view[size]) ?? choices.at(-1);
  const room = view[size] - box[size];
  return box[edge] - view[edge] - (room < 0 ? MARGIN_PIXELS : room / 2);
}

/** Shows the cells that are set apart, or else the quote: with what leads up to it, if there is room. */
export function showQuote(stage) {
  const all = (selector) => [...stage.querySelectorAll(selector)];
  // A quote from a picture is marked in its words below too, which may lie far off.
  const marks = [".highlight, .region", ".meant", "mark"].map(all).find((found) => found.length);
  if (!marks) return;
  const view = uncovered(stage, marks[0].closest("tr"));
  const moving = marks.filter((mark) => !mark.closest(".label"));
  const choices = (elements) => [around([...all(".leading"), ...elements]), around(elements)];
  const across = moving.length ? shift(choices(moving), view, "left", "width") : -stage.scrollLeft;
  stage.scrollBy(across, shift(choices(marks), view, "top", "height"));
}
