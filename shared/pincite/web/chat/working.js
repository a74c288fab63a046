// The arithmetic behind an answer's figures, and what its claims were checked by.
import { button, h } from "../lib/dom.js";

/** Lists each calculation once. `open(citation, place)` shows an operand in its document. */
export function workingList(answer, open) {
  const all = answer.claims.flatMap((claim) => claim.calculations);
  const calculations = [...new Map(all.map((each) => [each.expression, each])).values()];
  if (!calculations.length) return null;
  const operand = (each) => {
    const citation = answer.citations.find(({ number }) => number === each.citation);
    const pill = button(".pill", () => open(citation, { ...citation, ...each }), each.text);
    pill.title = citation.reference;
    pill.setAttribute("aria-label", `${each.text} in ${citation.reference}`);
    return pill;
  };
  const item = ({ expression, result, operands }) =>
    h(
      "li",
      {},
      h("p", { dir: "ltr" }, `${expression} = `, h("strong", {}, result)),
      h("p.row.wraps", {}, h("span.muted", {}, "From"), operands.map(operand)),
    );
  return h("section.working", {}, h("h3", {}, "Working"), h("ul", {}, calculations.map(item)));
}

/** Says that no model judged the claims. A quoted answer is the document's own words, and needs no such note. */
export function wordsOnly({ claims, model }) {
  const count = claims.filter((claim) => claim.checked_by === "words").length;
  if (!count || model === "extractive") return null;
  const which = count < claims.length ? ` for ${count} of ${claims.length} claims` : "";
  const advice =
    claims.some(({ support }) => support === "unjudged") &&
    " Read the quote of a claim that is not judged. To have claims judged, the server needs PINCITE_JUDGE_MODEL.";
  return h("p.muted.method", {}, `Only words and figures were compared${which}: no model judged the meaning.`, advice);
}
