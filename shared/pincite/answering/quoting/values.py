"""The few words of a quote that are the answer itself."""

import re
from collections.abc import Sequence

from pincite.answering.quoting.candidates import Candidate
from pincite.answering.quoting.lines import with_scale
from pincite.answering.results import as_value
from pincite.citations.evidence.passages import SourceSentence
from pincite.citations.evidence.tables import TableRow
from pincite.text.figures import with_whole_unit
from pincite.text.units import scales_in, units_in

_EXCEPTIONS = re.compile(r",? except [^()]*")
_ASIDE = re.compile(r"[(\[]([^()\[\]]{1,40})[)\]]")


def quoted_value(candidate: Candidate, quote: Sequence[SourceSentence]) -> str:
    """Returns each row's asked cells, or a sentence's one fitting figure, or else the whole quote."""
    statement, question = candidate.sentence.statement, candidate.question
    if candidate.columns:
        rows = [(each.row, Candidate(each, question).columns) for each in quote if each.row]
        values = {row.title.text: _cells(row, columns) for row, columns in rows}
        is_one = len(set(values.values())) == 1
        return as_value(values.popitem()[1] if is_one else "; ".join(map(": ".join, values.items())))
    fitting = [each for each in candidate.values if each.unit in question.units] or candidate.values
    # A figure may stand alone only if its sentence has all of the question's topic.
    if question.kind == "figure" and len(fitting) == 1 and question.topic <= question.found_in(statement):
        return with_whole_unit(fitting[0], statement.text)
    return as_value(" ".join(each.statement.text for each in quote))


def _cells(row: TableRow, columns: Sequence[int]) -> str:
    if len(columns) == 1:
        return _cell(row, columns[0])
    return "; ".join(": ".join(filter(None, (row.header(at).text, _cell(row, at)))) for at in columns)


def _cell(row: TableRow, column: int) -> str:
    """A figure takes the unit that its header or its label gives in brackets: "118 (kg)"."""
    cell = _EXCEPTIONS.sub("", with_scale(row, column))
    if column not in row.value_columns or any(map(str.isalpha, cell)):
        return cell
    asides = _ASIDE.findall(f"{row.header(column).text} {row.label.text}")
    return next(
        (f"{cell} ({each})" for each in asides if units_in(each) or scales_in(each) or "/" in each), cell
    )
