// What the model did to get its answer, and how much of the documents that came to.
import { h, icon } from "../lib/dom.js";
import { count } from "../lib/format.js";

const ICONS_OF_TOOLS = {
  search: "search",
  find: "search",
  outline: "menu",
  look: "picture",
  query: "table",
  calculate: "equals",
  compare: "compare",
};
const MOST_DOCUMENTS = 6;

export const stepItem = ({ tool, summary }) =>
  h("li", {}, icon(ICONS_OF_TOOLS[tool] ?? "file"), h("span", {}, summary));

export const stepList = (steps) => h("ol.steps", { "aria-label": "Steps" }, steps.map(stepItem));

export const foldedSteps = (steps) =>
  steps.length > 0 && h("details.aside", {}, h("summary", {}, count(steps.length, "step")), stepList(steps));

function share({ filename, unit, read, in_part, total }) {
  const name = h("bdi", {}, filename);
  if (read >= total && !in_part) return ["all of ", name];
  const [some, all, partly] = [read, total, in_part].map((number) => number.toLocaleString("en"));
  return [`${some} of the ${all} ${unit} of `, name, in_part > 0 && ` (${partly} in part)`];
}

/** How much was read of the cited documents or, if none is cited, of all. The others are folded away. */
export function coverageLine({ coverage, citations }) {
  const isCited = ({ document_id }) => citations.some((citation) => citation.document_id === document_id);
  const named = (coverage.some(isCited) ? coverage.filter(isCited) : coverage).slice(0, MOST_DOCUMENTS);
  const others = coverage.filter((each) => !named.includes(each));
  const line = ["Read: ", named.map((each, index) => [index > 0 && ", ", share(each)])];
  if (!others.length) return named.length > 0 && h("p.aside.coverage", {}, line, ".");
  const summary = h("summary", {}, line, `, and from ${count(others.length, "other document")}.`);
  const items = others.map((each) => h("li", {}, share(each)));
  return h("details.aside.coverage", {}, summary, h("ul", {}, items));
}
