"""The few words of a written answer that are the answer itself."""

import re

from pincite.answering.results import as_value
from pincite.citations.assembly import unmarked
from pincite.citations.evidence.statements import Statement
from pincite.models.answers import Answer
from pincite.text.figures import with_whole_unit
from pincite.text.vocabulary import NEGATIONS

_BOLD = re.compile(r"\*\*([^*\n]+)(?<!:)\*\*(?!:)")
_HEADING = re.compile(r"^\*\*[^*\n\d]+\*\*\n(?=\s*\S.*\*\*)", re.MULTILINE)
_YES_OR_NO = re.compile(r"(?:Yes|No)(?=[,.:;!])")


def written_value(answer: Answer, question: str) -> str:
    """The words that the model was asked to set in bold. Else its one new figure, or its first claim."""
    text, asked = unmarked(answer.answer, answer.markers), Statement(question)
    # Bold words from the question only name the subject, unless the question offers a choice with "or".
    bold = [
        b
        for b in map(Statement, _BOLD.findall(_HEADING.sub("", text)))
        if " or " in question or not set(b.words) <= set(asked.words)
    ]
    if bold := [each for each in bold if each.digits] or bold:
        return as_value("; ".join(dict.fromkeys(each.text for each in bold)))
    if found := _YES_OR_NO.match(text):
        return found[0]
    first = answer.claims[0] if answer.claims else None
    if first and first.calculations:
        return first.calculations[0].result
    own = Statement(re.sub(r"\s?\[\d+\]|\*\*", "", first.text) if first else text)
    given = {each.values for each in asked.figures}
    figures = [f for f in own.figures if not (f.is_year or own.is_a_label(f) or f.values in given)]
    if len(figures) != 1 or not NEGATIONS.isdisjoint(own.words):
        return as_value(own.text)
    return with_whole_unit(figures[0], own.text)
