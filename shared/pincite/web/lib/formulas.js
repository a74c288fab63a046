// A model's arithmetic, which Markdown would mangle: asterisks that multiply, and LaTeX.
import { h } from "./dom.js";

const TIMES = /(?<=[\p{sc=Latin}\p{sc=Greek}\d)%])\*(?=[\p{sc=Latin}\p{sc=Greek}\p{Sc}\d(]|[-−.]\d)/u;
const POWER = /(?<=[\d)])\*\*(?=\(?\d)/;
// A dollar sign is more often money, and \[1\] is a plain bracket, so these count only around signs of LaTeX.
const SHOWS_LATEX = /(?=[^$\n]*(?:\\[^$]|\^|_\{|_\w\b)|\\\$|[a-zA-Z](?:\$| ?=))/.source;
const IN_DOLLARS = new RegExp(
  /(?<![\\\w])\$(?![\s)])/.source + SHOWS_LATEX + /(?:\\.|[^$`\n\\])+(?<![\s(])\$(?!\w)/.source,
);
const IN_DOUBLE_DOLLARS = /\$\$(?=[^$]*[\\^_=])(?:\\.|[^$`\\])+\$\$/;
const IN_BRACKETS = /\\\[(?=(?:(?!\\\])[^`])*(?:\\(?!\])|[\^_=]))(?:(?!\\\])[^`])+\\\]/;
const IN_PARENTHESES = /\\\((?:(?!\\\))[^`\n])+\\\)/;
const FORMS = [TIMES, POWER, IN_DOUBLE_DOLLARS, IN_DOLLARS, IN_BRACKETS, IN_PARENTHESES];
export const FORMULA = new RegExp(FORMS.map(({ source }) => source).join("|"), "u");

const pairs = (text) => Object.fromEntries(text.split(/\s+/).map((pair) => pair.split(":")));
const SIGNS = {
  ...pairs(`times:× cdot:· div:÷ pm:± approx:≈ sim:~ le:≤ leq:≤ ge:≥ geq:≥ ne:≠ neq:≠ lt:< gt:> to:→
    rightarrow:→ Rightarrow:⇒ implies:⇒ infty:∞ sum:Σ prod:Π circ:° dots:… ldots:… cdots:… euro:€ pounds:£
    Delta:Δ Sigma:Σ Omega:Ω alpha:α beta:β gamma:γ delta:δ epsilon:ε eta:η theta:θ lambda:λ mu:µ pi:π
    rho:ρ sigma:σ tau:τ phi:φ omega:ω ln:ln log:log exp:exp min:min max:max sin:sin cos:cos tan:tan
    left: right: big: Big: displaystyle: !:`),
  ...Object.fromEntries([",", ";", ":", " ", "quad", "qquad"].map((name) => [name, " "])),
};
const FONTS = /^(text\w*|math\w*|operatorname|boxed)$/;
const TOKEN = /\\[a-zA-Z]+|\\[^]|\[\d+\]|(?<=frac)\d|\d+|[^]/gu;
const SIMPLE = /^\s*(\p{Sc}?[\d.,]+%?|[\p{L} ]+)\s*$/u;
// Between these, a fraction needs no brackets of its own.
const LOOSE_BEFORE = /(^|[=+\-(&]|\\(times|cdot|approx))\s*$/;
const LOOSE_AFTER = /^\s*($|[=+\-)}&.,]|\\(times|cdot|approx|right))/;

/**
 * A match of FORMULA as text on one line, with raised and lowered parts. `decorate(text, offset)` makes the
 * nodes for what stands at that offset in it. A command that is not known here stays as it was written.
 */
export function formula(source, decorate) {
  if (source.startsWith("*")) return decorate(source, 0);
  const delimiter = /^\$[^$]/.test(source) ? 1 : 2;
  const body = source.slice(delimiter, -delimiter);
  const tokens = [...body.matchAll(TOKEN)];

  function group(end) {
    const nodes = [];
    while (tokens.length && tokens[0][0] !== end) nodes.push(next());
    tokens.shift();
    return nodes;
  }

  function argument() {
    while (/^\s$/.test(tokens[0]?.[0])) tokens.shift();
    return tokens.length ? next() : null;
  }

  function next() {
    const { 0: token, index } = tokens.shift();
    const sign = (text) => decorate(text, delimiter + index);
    const operand = () => {
      const inner = h("span", {}, argument());
      return SIMPLE.test(inner.textContent) ? inner : [sign("("), inner, sign(")")];
    };
    if (token === "{") return group("}");
    if (token === "^" || token === "_") return h(token === "^" ? "sup" : "sub", {}, argument());
    if (token === "&" || token === "~") return " ";
    if (!token.startsWith("\\")) return sign(token);
    const name = token.slice(1);
    if (name === "\\") return h("br");
    if (/^[dt]?frac$/.test(name)) {
      const fraction = [operand(), sign(" / "), operand()];
      const after = body.slice(tokens[0]?.index ?? body.length);
      const isLoose = LOOSE_BEFORE.test(body.slice(0, index)) && LOOSE_AFTER.test(after);
      return isLoose ? fraction : [sign("("), fraction, sign(")")];
    }
    if (name === "sqrt") return [tokens[0]?.[0].startsWith("[") && degree(), sign("√"), operand()];
    if (name === "begin" || name === "end") return argument() && null;
    if (FONTS.test(name)) return argument();
    if (Object.hasOwn(SIGNS, name)) return sign(SIGNS[name]);
    if (!/^[a-zA-Z]/.test(name)) return sign(name);
    const written = [sign(token)];
    while (tokens[0]?.[0] === "{") written.push(sign("{"), next(), sign("}"));
    return written;
  }

  function degree() {
    const [token] = tokens.shift();
    return h("sup", {}, token === "[" ? group("]") : token.slice(1, -1));
  }

  return h("span.formula", { dir: "ltr" }, group());
}
