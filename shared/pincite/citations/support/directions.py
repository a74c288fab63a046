"""Whether what a claim says rose or fell did so, by its own figures and by the cited ones."""

from collections.abc import Iterator, Sequence

from pincite.citations.evidence.snippets import Quotable
from pincite.citations.evidence.tables import TableRow
from pincite.citations.support.cells import years_in
from pincite.citations.support.claims import Amount, ParsedClaim
from pincite.citations.support.verdicts import Holding, Objection, Verdict
from pincite.text.figures import Figure
from pincite.text.vocabulary import DIRECTIONS, MONTHS, NEGATIONS, WHOLE_TERMS
from pincite.text.words import words

_WENT = {1: "up", -1: "down"}
_FURTHEST_WORD = 12
"""How many words before a figure its "rose" or "fell" is looked for."""


def direction_objections(claim: ParsedClaim, verdict: Verdict) -> Iterator[Objection]:
    if NEGATIONS.intersection(claim.statement.words):
        return
    compared = comparisons(claim.amounts)
    for baseline, level in compared:
        said = baseline.direction or level.direction
        yield from _against(said, baseline.figure, level.figure)
    paired = {amount for pair in compared for amount in pair}
    for amount, holding in verdict.found.items():
        if amount.direction and amount not in paired and amount.role != "from":
            for objection in _against_evidence(amount, holding, is_shown=bool(compared)):
                yield objection._replace(about=holding.quotable)
    if not claim.amounts:
        yield from _against_named_row(claim, verdict.quotables)


def comparisons(amounts: Sequence[Amount]) -> list[tuple[Amount, Amount]]:
    """Each "from" figure with the one that it led to."""
    pairs = []
    for at, baseline in enumerate(amounts):
        following = [each for each in amounts[at + 1 : at + 2] if each.role == "to"]
        before = [each for each in amounts[:at][::-1] if not each.is_change and not each.is_operand]
        alike = (each for each in following + before if each.figure.unit == baseline.figure.unit)
        if baseline.role == "from" and (level := next(alike, None)) and level.role != "from":
            pairs.append((baseline, level))
    return pairs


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


def _against(said: int, old: Figure, new: Figure) -> Iterator[Objection]:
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
            yield from _against(said, row.cells[column].figures[0], found)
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


def _against_named_row(claim: ParsedClaim, quotables: Sequence[Quotable]) -> Iterator[Objection]:
    """ "Revenue rose in 2023", against the row of revenue."""
    for clause in claim.clauses:
        said = {DIRECTIONS[word] for word in clause.statement.words if word in DIRECTIONS}
        years = years_in(clause.statement) or years_in(claim.statement)
        for row in (each.row for each in quotables if each.row and len(said) == 1 and years):
            if not (named := row.label.term_set - WHOLE_TERMS) or not named <= clause.statement.term_set:
                continue
            latest = [at for at in row.value_columns if max(years) in years_in(row.header(at))]
            if len(latest) == 1 and (column := earlier_column(row, latest[0])) is not None:
                yield from _against(min(said), row.cells[column].figures[0], row.cells[latest[0]].figures[0])
