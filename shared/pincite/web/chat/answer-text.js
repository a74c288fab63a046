// An answer's text, with a chip for each marker and a flag on each claim that is not known to be borne out.
import { h, icon } from "../lib/dom.js";
import { unitOffsets } from "../lib/format.js";
import { markdown } from "../lib/markdown.js";

const DOUBTS = {
  unjudged: { icon: "unjudged", label: "Not judged" },
  partial: { icon: "partial", label: "Partly supported" },
  unsupported: { icon: "warning", label: "Not supported" },
};

export function answerText(answer, chipFor) {
  const source = answer.answer;
  const offsetOf = unitOffsets(source);
  const inUnits = (span) => ({ ...span, start: offsetOf(span.answer_start), end: offsetOf(span.answer_end) });
  const claims = answer.claims.map(inUnits);
  const markers = answer.markers.map(inUnits);
  const edges = [...claims, ...markers].flatMap(({ start, end }) => [start, end]);
  const cuts = [...new Set(edges)].sort((a, b) => a - b);
  const lastPieces = new Map();

  function piece(text, position) {
    const marker = markers.find(({ start }) => start === position && /^\[\d+\]$/.test(text));
    if (marker) return chipFor(answer.citations.find(({ number }) => number === marker.number));
    const claim = claims.find(({ start, end }) => start <= position && position < end);
    if (!DOUBTS[claim?.support] || !text.trim()) return text;
    const span = h(`span.claim.${claim.support}`, {}, text);
    lastPieces.set(claim, span);
    return span;
  }

  function decorate(text, offset) {
    const starts = [offset, ...cuts.filter((cut) => offset < cut && cut < offset + text.length)];
    return starts.map((start, index) =>
      piece(text.slice(start - offset, (starts[index + 1] ?? Infinity) - offset), start),
    );
  }

  const element = h("div.prose", { dir: "auto" }, markdown(source, decorate));
  element.classList.toggle("closest", answer.model === "extractive" && answer.confidence === "low");
  for (const claim of claims.filter(({ support }) => DOUBTS[support])) {
    if (lastPieces.has(claim)) lastPieces.get(claim).after(flag(claim));
    else element.append(h("p", {}, h(`span.claim.${claim.support}`, {}, claim.text), flag(claim)));
  }
  return element;
}

function flag({ support, missing, note }) {
  const doubt = DOUBTS[support];
  const lacking = missing.length > 0 && `${missing.map((words) => `“${words}”`).join(", ")} not found.`;
  const why = [lacking, note].filter(Boolean).join(" ");
  return h(
    `span.flag.${support}`,
    {},
    icon(doubt.icon),
    h("span", {}, doubt.label, why && h("span.why", {}, `: ${why}`)),
  );
}
