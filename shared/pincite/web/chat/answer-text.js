// An answer's text, with a chip for each marker and a flag on each claim that needs a second look.
import { h, icon } from "../lib/dom.js";
import { unitOffsets } from "../lib/format.js";
import { markdown } from "../lib/markdown.js";

const FLAGS = {
  unjudged: { icon: "unjudged", label: "Not judged" },
  partial: { icon: "partial", label: "Partly supported" },
  unsupported: { icon: "warning", label: "Not supported" },
  pictured: { icon: "picture", label: "Read from a picture" },
};

export function answerText(answer, chipFor) {
  const source = answer.answer;
  const offsetOf = unitOffsets(source);
  const inUnits = (span) => ({ ...span, start: offsetOf(span.answer_start), end: offsetOf(span.answer_end) });
  const claims = answer.claims.map((claim) => ({ ...inUnits(claim), kind: kindOf(claim, answer) }));
  const markers = answer.markers.map(inUnits);
  const edges = [...claims, ...markers].flatMap(({ start, end }) => [start, end]);
  const cuts = [...new Set(edges)].sort((a, b) => a - b);
  const lastPieces = new Map();

  function piece(text, position) {
    const marker = markers.find(({ start }) => start === position && /^\[\d+\]$/.test(text));
    if (marker) return chipFor(answer.citations.find(({ number }) => number === marker.number));
    const claim = claims.find(({ start, end }) => start <= position && position < end);
    if (!FLAGS[claim?.kind] || !text.trim()) return text;
    const span = h(`span.claim.${claim.kind}`, {}, text);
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
  for (const claim of claims.filter(({ kind }) => FLAGS[kind])) {
    const last = lastPieces.get(claim);
    const formula = last?.closest(".formula");
    if (formula) formula.append(flag(claim)); // not in its middle, nor raised with an exponent
    else if (last) last.after(flag(claim));
    else element.append(h("p", {}, h(`span.claim.${claim.kind}`, {}, claim.text), flag(claim)));
  }
  return element;
}

/** A claim counts as read from a picture only if a model supported it. Other claims' notes mention the picture. */
function kindOf({ support, checked_by, citations }, answer) {
  const isPictured = answer.citations.some(({ number, kind }) => kind === "picture" && citations.includes(number));
  return support === "supported" && checked_by === "model" && isPictured ? "pictured" : support;
}

function flag({ kind, missing, note }) {
  const lacking = missing.length > 0 && `${missing.map((words) => `“${words}”`).join(", ")} not found.`;
  const why = kind !== "pictured" && [lacking, note].filter(Boolean).join(" ");
  return h(
    `span.flag.${kind}`,
    {},
    icon(FLAGS[kind].icon),
    h("span", {}, FLAGS[kind].label, why && h("span.why", {}, `: ${why}`)),
  );
}
