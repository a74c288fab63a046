"""Whether a claim gives a figure its sign. Words may stand for one on either side: "a loss of 420"."""

from pincite.citations.evidence.snippets import Quotable
from pincite.citations.evidence.statements import Statement
from pincite.citations.support.claims import Amount
from pincite.citations.support.verdicts import Objection
from pincite.text.figures import Figure
from pincite.text.values import MONEY
from pincite.text.vocabulary import NEGATIVE_TERMS, POSITIVE_TERMS

_PROFIT, _LOSS = Statement("profit earnings surplus").term_set, Statement("loss lost deficit").term_set
_WORDED_UNITS = MONEY | {"", "%", "bps"}
"""Words give no sign to a temperature or a length: "below 20 °C" is not -20."""


def wrong_sign(amount: Amount, found: Figure, quotable: Quotable) -> Objection | None:
    note = f"The document has {found.text}, not {amount.figure.text}."
    if amount.figure.sign:
        is_wrong = _differs(amount.figure.sign, found, quotable)
    elif found.is_negative:
        is_wrong = _is_dropped(amount, found, quotable)
    else:
        is_a_profit = quotable.row and _terms(quotable) & POSITIVE_TERMS and not _terms(quotable) & _LOSS
        if is_a_profit and amount.words & _LOSS and not amount.words & POSITIVE_TERMS:
            return Objection(f"The document has {found.text}, which is no loss.")
        return None
    return Objection(note, missing=amount.figure.text) if is_wrong else None


def _differs(sign: str, found: Figure, quotable: Quotable) -> bool:
    if sign == "+":
        return found.sign == "-" or (found.is_negative and bool(quotable.row))
    theirs = _terms(quotable)
    says_so = theirs & NEGATIVE_TERMS and not (quotable.row and theirs & POSITIVE_TERMS)
    is_worded = says_so and found.sign != "+" and found.unit in _WORDED_UNITS
    return sign == "-" and not found.is_negative and not is_worded


def _is_dropped(amount: Amount, found: Figure, quotable: Quotable) -> bool:
    """Brackets need not mean a minus: accounts put them around whatever is taken away."""
    if (amount.words | amount.inherited) & NEGATIVE_TERMS and (
        amount.figure.unit or found.unit
    ) in _WORDED_UNITS:
        return False
    could_be_either = amount.words & POSITIVE_TERMS and _terms(quotable) & NEGATIVE_TERMS
    return found.sign == "-" or bool(quotable.row and (could_be_either or amount.words & _PROFIT))


def _terms(quotable: Quotable) -> frozenset[str]:
    return quotable.statement.term_set | (quotable.row.group.term_set if quotable.row else frozenset())
