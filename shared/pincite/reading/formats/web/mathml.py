"""Equations as web pages store them, in MathML."""

from selectolax.lexbor import LexborNode

from pincite.reading.formats.equations import EquationTerm, bracketed, fraction, root, row, scripted

_NOTHING = EquationTerm("")
_UNSEEN_OPERATORS = dict.fromkeys(range(0x2061, 0x2065))


def mathml_text(node: LexborNode) -> str:
    return _term(node).text


def _term(node: LexborNode) -> EquationTerm:
    if not (terms := [_term(child) for child in node.iter() if child.is_element_node]):
        text = " ".join(node.text().translate(_UNSEEN_OPERATORS).split())
        return EquationTerm(f" {text} " if node.tag in ("mtext", "mspace") else text)
    first, second, third, *_ = [*terms, _NOTHING, _NOTHING]
    match node.tag:
        case "mfrac":
            return fraction(first, second)
        case "msqrt":
            return root(row(terms), _NOTHING)
        case "mroot":
            return root(first, second)
        case "msup" | "mover":
            return scripted(first, _NOTHING, second)
        case "msub" | "munder" | "msubsup" | "munderover":
            return scripted(first, second, third)
        case "mfenced":
            return bracketed(node.attrs.sget("open", "("), terms, node.attrs.sget("close", ")"))
        case "mtable" | "mtr":
            return bracketed("", terms, "", "; " if node.tag == "mtable" else ", ")
        case "mphantom":
            return _NOTHING
    signs = [each.text for each in terms if each.text in ("(", ")")]
    if signs == ["(", ")"] == [first.text, terms[-1].text]:
        return bracketed("(", [row(terms[1:-1])], ")")
    return row(terms)
