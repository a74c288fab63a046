"""Whether what a claim says rose or fell did so, by its own figures and by the cited ones."""

from collections.abc import Iterator, Sequence

from pincite.citations.evidence.snippets import Quotable
from pincite.citations.evidence.statements import Statement
from pincite.citations.evidence.tables import TableRow
from pincite.citations.support.cells import years_in
from pincite.citations.support.claims import Amount, ParsedClaim
from pincite.citations.support.verdicts import Holding, Objection, Verdict
from pincite.text.figures import Figure
from pincite.text.vocabulary import DIRECTIONS, MONTHS, NEGATIONS, OPPOSITES, WHOLE_TERMS
from pincite.text.words import words

_WENT = {1: "up", -1: "down"}
_COMPARING = {"higher": 1, "greater": 1, "larger": 1, "lower": -1, "smaller": -1}
_SUBJECT_TERMS = 3
_FURTHEST_WORD = 12
"""How many words before a figure its "rose" or "fell" is looked for."""


def direction_objections(claim: ParsedClaim, verdict: Verdict) -> Iterator[Objection]:
    if NEGATIONS.intersection(claim.statement.words):
        return
    compared = comparisons(claim.amounts)
    for baseline, level in compared:
        said = baseline.direction or level.direction
        yield from against(said, baseline.figure, level.figure)
    paired = {amount for pair in compared for amount in pair}
    for amount, holding in verdict.found.items():
        if amount.direction and amount not in paired and amount.role != "from" and not holding.objection:
            for objection in _against_evidence(amount, holding, is_shown=bool(compared)):
                yield objection._replace(about=holding.quotable)
    if not claim.amounts:
        yield from _without_figures(claim, verdict.quotables)


def comparisons(amounts: Sequence[Amount]) -> list[tuple[Amount, Amount]]:
    """Each "from" figure with the one that it led to."""
    pairs = []
    for at, baseline in enumerate(amounts):
        following = [each for each in amounts[at + 1 : at + 2] if each.role == "to"]
        before = [each for each in amounts[:at][::-1] if not each.is_change and not each.is_operand]
        alike = (each for each in following + before if each.figure.unit == baseline.figure.unit)
        if baseline.role == "from" and (level := next(alike, None)) and level.role != "from":
            pairs.append((baseline, level))
        elif (
            following
            and not baseline.role
            and not baseline.is_change
            and _is_bare_step(baseline, following[0])
        ):
            pairs.append((baseline, following[0]))
    return pairs


def _is_bare_step(old: Amount, new: Amount) -> bool:
    """As in "the fee of $40 was reduced to $30"."""
    after = old.part.text.rpartition(" " * len(old.figure.text))[2]
    is_verb = any(word in DIRECTIONS for word in words(after)[-1:]) and len(words(after)) <= 2
    return is_verb and old.figure.unit == new.figure.unit != "%"


def earlier_column(row: TableRow, column: int) -> int | None:
    """The column that differs from this one only in being of the latest year before it."""

    def rest(at: int) -> set[str]:
        return {word for word in row.header(at).words if word.isalpha() and word not in MONTHS}

    years = years_in(row.header(column))
    earlier = {
        max(found): at
        for at in reversed(row.value_columns)
        if (found := years_in(row.header(at)))
        and years
        and max(found) < min(years)
        and rest(at) == rest(column)
    }
    return earlier[max(earlier)] if earlier else None


def against(said: int, old: Figure, new: Figure) -> Iterator[Objection]:
    """Nothing for two negatives: a loss that grows goes up and down at once."""
    scales = (old.scale or new.scale, new.scale or old.scale)
    went = new.signed.scaleb(scales[1]) - old.signed.scaleb(scales[0])
    if said * went < 0 and not (old.is_negative and new.is_negative):
        yield Objection(f"From {old.text} to {new.text} is {_WENT[-said]}, not {_WENT[said]}.")


def _against_evidence(amount: Amount, holding: Holding, *, is_shown: bool) -> Iterator[Objection]:
    row, found, said = holding.quotable.row, holding.figure, amount.direction
    if (
        row
        and any(DIRECTIONS.get(word) == said for word in (*row.label.words, *row.group.words))
        and amount.role != "to"
    ):
        return  # it is the row's name: "Increase in receivables"
    if row and holding.column is not None:
        column = earlier_column(row, holding.column)
        if amount.role == "to" and column is not None:
            yield from against(said, row.cells[column].figures[0], found)
            return
        if amount.is_change:
            column_cells = (cell for other in row.grid.rows for cell in other.cells[holding.column :][:1])
            signed = any(figure.is_negative for cell in column_cells for figure in cell.figures)
            went = -1 if found.is_negative else 1 if signed and found.unit == "%" else said
            if went != said and column is None:
                yield Objection(f"The table has {found.text}, which is {_WENT[went]}.")
            return
    sentence = holding.quotable.statement
    around = words(sentence.text[: found.start])[-_FURTHEST_WORD:] + words(sentence.text[found.end :])[:1]
    near = [DIRECTIONS[word] for word in around if word in DIRECTIONS and not row]
    if near and said not in near:
        yield Objection("The quoted words say the opposite.")
    elif amount.role == "to" and row and not is_shown:
        yield Objection(f"The quotes do not show that it went {_WENT[said]}.", "open")


def _without_figures(claim: ParsedClaim, quotables: Sequence[Quotable]) -> Iterator[Objection]:
    """ "Revenue rose in 2023": against the row of revenue, or else a sentence that says so of revenue."""
    for clause in (each.statement for each in claim.clauses if not each.is_cause):
        known = DIRECTIONS | (_COMPARING if "than" in clause.words else {})
        said = [word for word in clause.words if word in known and word not in ("up", "down")]
        if len(said) != 1:
            continue
        direction, years = known[said[0]], years_in(clause) or years_in(claim.statement)
        in_order = [figure.values[0] for figure in clause.figures if figure.is_year]
        if said[0] in _COMPARING and len(in_order) == 2 and in_order[0] < in_order[1]:
            direction = -direction
        changes = [
            change
            for row in (each.row for each in quotables if each.row and years)
            if row.title.term_set - WHOLE_TERMS and row.title.term_set - WHOLE_TERMS <= clause.term_set
            for change in _change_in(row, max(years), min(years))
        ]
        for old, new in changes[:1]:
            yield from against(direction, old, new)
        subject = Statement(" ".join(clause.words[: clause.words.index(said[0])])).terms[-_SUBJECT_TERMS:]
        if years and not changes and not any(_says(each.statement, subject, direction) for each in quotables):
            yield Objection(f"The quotes do not show that it went {_WENT[direction]}.", "open")


def _change_in(row: TableRow, year: int, since: int) -> Iterator[tuple[Figure, Figure]]:
    latest = [at for at in row.value_columns if year in years_in(row.header(at))]
    if len(latest) == 1 and (column := earlier_column(row, latest[0])) is not None:
        named = [at for at in row.value_columns if since < year and since in years_in(row.header(at))]
        yield row.cells[named[0] if named else column].figures[0], row.cells[latest[0]].figures[0]


def _says(sentence: Statement, subject: Sequence[str], direction: int) -> bool:
    """Whether a word for that direction stands near the subject's words."""
    stems, wanted = sentence.stems, OPPOSITES[0][direction < 0]
    places = (
        at
        for at, word in enumerate(sentence.words)
        if DIRECTIONS.get(word) == direction or stems[at] in wanted
    )
    near = (stems[max(at - _FURTHEST_WORD, 0) : at + _FURTHEST_WORD] for at in places)
    return any(2 * len(set(subject) & set(each)) >= len(subject) for each in near)
