"""What a query's text says: which tables it reads, and what it does with their rows.

SQLite runs the caller's own text. This only finds the places in it where something must be added.
"""

import logging
import sys
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import sqlglot
from sqlglot import TokenType, exp

from pincite.errors import InvalidRequestError
from pincite.querying.names import quoted
from pincite.querying.sandbox import ONLY_READS

logging.getLogger("sqlglot").setLevel(logging.ERROR)
Edit = tuple[int, int, str]
"""A span of the text, and what takes its place."""
_OPENINGS = (TokenType.SELECT, TokenType.WITH, TokenType.VALUES)
_INSTEAD = "instead"
_MATCHES = (exp.EQ, exp.NullSafeEQ, exp.In, exp.Like, exp.Glob, exp.StrPosition)
_BY_SIZE = (exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Between, exp.Ordered, exp.Min, exp.Max)
_ARITHMETIC = (exp.Add, exp.Sub, exp.Mul, exp.Div, exp.Sum, exp.Avg, exp.Abs, exp.Round, exp.Cast)


@dataclass(frozen=True, eq=False)
class Use:
    """One place where a table is read."""

    node: exp.Table
    select: exp.Select

    @property
    def table(self) -> str:
        return self.node.name.lower()

    @property
    def rowid(self) -> str:
        return f"{quoted(self.node.alias_or_name)}.rowid"

    @property
    def compares_rows(self) -> bool:
        """Whether its rows are summed, counted or ranked, here or further out."""
        return _compares_rows(self.select, ()) or self._is_compared_with_itself

    @property
    def _is_compared_with_itself(self) -> bool:
        """True if a condition reads the same table again, as in "rows above the table's average"."""
        return any(
            each is not self.node
            and each.name.lower() == self.table
            and (_is_in_condition(each, self.select) or _is_in_condition(self.node, each.parent_select))
            for each in self.select.root().find_all(exp.Table)
        )

    @property
    def turn(self) -> tuple[int, int]:
        """A sort key that puts this use after the uses whose results it may read."""
        commons = (each for each in self.select.root().find_all(exp.CTE) if _is_within(self.node, each))
        outermost = next(commons, None)
        return (outermost.index or 0) if outermost else sys.maxsize, -self.node.depth

    @property
    def _clauses(self) -> list[exp.Expr]:
        return list(filter(None, [self.select.args.get("where"), *self.select.args.get("joins", ())]))

    @property
    def conditions(self) -> set[str]:
        """The columns by which its rows are chosen."""
        return {each.name.lower() for clause in self._clauses for each in clause.find_all(exp.Identifier)}

    @property
    def picks_rows(self) -> bool:
        """Whether it asks for rows by their words or their numbers, and not by their figures or gaps."""
        return "rowid" in self.conditions or any(
            any(literal.is_string for literal in each.find_all(exp.Literal))
            and not (each.args.get("negate") or each.find_ancestor(exp.Not))
            for clause in self._clauses
            for each in clause.find_all(*_MATCHES)
        )

    @property
    def texts(self) -> set[str]:
        """The string literals that the query searches for, without those that it only shows."""
        return {
            each.name.lower()
            for each in self.select.find_all(exp.Literal)
            if each.is_string and each.parent_select is self.select and _is_looked_for(each)
        }

    def probe(self) -> str:
        """A query for the rowids that pass its conditions, as one text."""
        # A condition may use a result's alias.
        aliases = [e for e in self.select.expressions if e.alias and not e.find(exp.AggFunc, exp.Window)]
        kept = {key: self.select.args.get(key) for key in ("from_", "joins", "where")}
        own = exp.column("rowid", exp.to_identifier(self.node.alias_or_name, quoted=True)).as_("_rowid")
        rows = exp.Select(expressions=[own], **{k: _copied(v) for k, v in kept.items()}).select(
            *_copied(aliases)
        )
        around = [_as_edited(each) for each in self.select.root().find_all(exp.CTE)]
        opening = f"WITH RECURSIVE {', '.join(around)} " if around else ""
        return f"{opening}SELECT group_concat(DISTINCT _rowid) FROM ({_as_edited(rows)})"

    def instead(self, table: str) -> Edit:
        """Returns the edit that reads another table under this one's name.

        Later probes read that table too.
        """
        self.node.meta[_INSTEAD] = table
        place = self.node.this.meta
        alias = "" if self.node.alias else f" AS {quoted(self.node.name)}"
        return place["start"], place["end"] + 1, quoted(table) + alias


class SqlStatement:
    def __init__(self, sql: str) -> None:
        try:
            self._tokens = tokens = sqlglot.tokenize(sql, "sqlite")
        except sqlglot.TokenError as error:
            raise InvalidRequestError(
                "The query has a quotation mark or a comment that is not closed."
            ) from error
        if not tokens or tokens[0].token_type not in _OPENINGS:
            raise InvalidRequestError(ONLY_READS)
        self.sql, self.words = sql, {token.text.lower() for token in tokens}
        self.functions = {a.text.lower() for a, b in pairwise(tokens) if b.token_type == TokenType.L_PAREN}
        self.may_have_empty_frames = "over" in self.words and not self.words.isdisjoint(
            ("preceding", "following", "exclude", "filter")
        )
        self.reads_all_columns = "natural" in self.words or any(
            b.token_type == TokenType.STAR and a.text.lower() in ("select", "distinct", "all", ",", ".")
            for a, b in pairwise(tokens)
        )

    @property
    def strict(self) -> str:
        """The query, rewritten so that a misspelt name in double quotes is an error."""
        names = (each for each in self._tokens if self.sql[each.start] == '"')
        return self.edited((each.start, each.end + 1, quoted(each.text)) for each in names)

    def edited(self, edits: Iterable[Edit]) -> str:
        sql = self.sql
        for start, end, text in sorted(edits, reverse=True):
            sql = sql[:start] + text + sql[end:]
        return sql

    @cached_property
    def _tree(self) -> exp.Expr | None:
        try:
            return sqlglot.parse(self.sql, read="sqlite")[0]
        except (sqlglot.ParseError, RecursionError):
            return None

    @property
    def is_sample(self) -> bool:
        """Whether the query takes rows by position (LIMIT, rowid), and so may never reach the others."""
        if not (tree := self._tree):
            return "limit" in self.words

        def ranks(select: exp.Expr) -> bool:
            order = select.args.get("order")
            return bool(order and not _is_by_place(order)) or any(
                e.find(exp.AggFunc) for e in select.expressions
            )

        is_cut = any(each.parent and not ranks(each.parent) for each in tree.find_all(exp.Limit))
        return is_cut or any(map(_is_by_place, tree.find_all(exp.Where)))

    @cached_property
    def divided(self) -> set[str]:
        """The names whose figures may reach a division."""
        if all(token.token_type != TokenType.SLASH for token in self._tokens):
            return set()
        tree = self._tree
        # Set operations and column aliases rename columns by position, so any name may be divided.
        if not tree or tree.find(exp.SetOperation) or any(a.columns for a in tree.find_all(exp.TableAlias)):
            return self.words
        names, count = _names_in(tree.find_all(exp.Div)), 0
        while count < (count := len(names)):
            names |= _names_in(each for each in tree.find_all(exp.Alias) if each.alias.lower() in names)
        return names

    @cached_property
    def used_as_figures(self) -> set[str]:
        """The columns that the query ranks or calculates with."""
        columns = self._tree.find_all(exp.Column) if self._tree else ()
        return {each.name.lower() for each in columns if isinstance(each.parent, _BY_SIZE + _ARITHMETIC)}

    def joined_by(self, columns: Mapping[str, Collection[str]]) -> set[str]:
        """The columns that USING or NATURAL compares. SQLite does not report reading them."""
        joins = list(self._tree.find_all(exp.Join)) if self._tree else []
        names = {each.name.lower() for join in joins for each in join.args.get("using") or ()}
        if any(join.method == "NATURAL" for join in joins):
            counts = Counter(name for use in self.uses(columns) for name in columns[use.table])
            names |= {name for name, count in counts.items() if count > 1}
        return names

    def uses(self, tables: Collection[str]) -> list[Use]:
        """Empty if sqlglot cannot parse the query."""
        nodes = list(self._tree.find_all(exp.Table)) if self._tree else []
        own = {each.alias.lower() for each in self._tree.find_all(exp.CTE)} if self._tree else set()
        return [
            Use(node, node.parent_select)
            for node in nodes
            if (name := node.name.lower()) in tables and (node.db or name not in own) and node.parent_select
        ]

    def tracing(self, uses: Iterable[Use]) -> tuple[list[Use], list[Edit]]:
        """The uses whose rowids can be added to each result row, and the edit that adds them."""
        traced = [use for use in uses if use.select is self._tree and not use.select.args.get("distinct")]
        # A rowid cannot be named if two tables share an alias, or within a join that has its own alias.
        counts = Counter(use.rowid for use in traced)
        traced = [
            use
            for use in traced
            if counts[use.rowid] == 1 and not getattr(use.node.find_ancestor(exp.Subquery), "alias", "")
        ]
        if not traced:
            return [], []
        columns = (f"group_concat({u.rowid})" if _merges_rows(u.select) else u.rowid for u in traced)
        depth = 0
        for before, token in pairwise(self._tokens):
            depth += (token.token_type == TokenType.L_PAREN) - (token.token_type == TokenType.R_PAREN)
            if token.token_type == TokenType.FROM and not depth and before.token_type != TokenType.DISTINCT:
                return traced, [(token.start, token.start, f", {', '.join(columns)} ")]
        return [], []

    @property
    def shown_columns(self) -> list[str | None]:
        """If the result is rows of one table: for each result column, its name, `*` or None."""
        select = self._tree
        if not isinstance(select, exp.Select) or select.args.get("joins") or _merges_rows(select):
            return []
        return [
            each.name.lower() if isinstance(each, exp.Column | exp.Star) else None
            for each in (expression.unalias() for expression in select.expressions)
        ]

    @property
    def worked_columns(self) -> set[str]:
        """The columns that the query does more with than show."""
        if not isinstance(self._tree, exp.Select) or self._tree.args.get("order"):
            return self.words
        shown = {id(each.unalias()) for each in self._tree.expressions}
        return {each.name.lower() for each in self._tree.find_all(exp.Column) if id(each) not in shown}


def _copied(value: exp.Expr | list[exp.Expr] | None):  # type: ignore[no-untyped-def]
    return [each.copy() for each in value] if isinstance(value, list) else value and value.copy()


def _as_edited(query: exp.Expr) -> str:
    query = query.copy()
    for each in query.find_all(exp.Table):
        if table := each.meta.get(_INSTEAD):
            each.set("alias", each.args.get("alias") or exp.TableAlias(this=each.this))
            each.set("this", exp.to_identifier(table, quoted=True))
    return query.sql("sqlite")


def _names_in(nodes: Iterable[exp.Expr]) -> set[str]:
    return {each.name.lower() for node in nodes for each in node.find_all(exp.Column)}


def _is_within(node: exp.Expr | None, outer: exp.Expr | None) -> bool:
    while node and node is not outer:
        node = node.parent
    return node is not None


def _is_in_condition(node: exp.Expr, select: exp.Select | None) -> bool:
    return select is not None and _is_within(node, select.args.get("where"))


def _is_looked_for(text: exp.Expr) -> bool:
    """Whether the literal is in a comparison, or after the WHEN of a CASE."""
    is_a_case = isinstance(text.parent, exp.If) and text.arg_key == "this"
    return is_a_case or isinstance(text.find_ancestor(exp.Predicate, exp.Select), exp.Predicate)


def _aggregates(select: exp.Select) -> list[exp.Expr]:
    """The select's own aggregates, without window functions and the scalar `max(a, b)`."""
    return [
        each
        for each in select.find_all(exp.AggFunc, exp.Anonymous)
        if each.find_ancestor(exp.Select, exp.Window) is select
        and not (isinstance(each, exp.Anonymous) and each.name.lower() != "total")
        and not (isinstance(each, exp.Min | exp.Max) and each.expressions)
    ]


def _merges_rows(select: exp.Select) -> bool:
    """Whether result rows combine several rows. With a lone `min` or `max`, SQLite returns one real row."""
    aggregates = _aggregates(select)
    picks_one = len(aggregates) == 1 and isinstance(aggregates[0], exp.Min | exp.Max)
    return bool(aggregates or select.args.get("group")) and not picks_one


def _compares_rows(query: exp.Expr, seen: tuple[str, ...], is_sorted: bool = False) -> bool:
    """`is_sorted` says that an inner query has sorted the rows."""
    if order := query.args.get("order"):
        is_sorted = any(each.this.name.lower() != "rowid" for each in order.expressions)
    if is_sorted and query.args.get("limit"):
        return True
    if isinstance(query, exp.Select) and (
        _aggregates(query) or any(each.parent_select is query for each in query.find_all(exp.Window))
    ):
        return True
    outer = query.parent
    if isinstance(outer, exp.CTE) and (name := outer.alias.lower()) not in seen:
        readers = (each for each in query.root().find_all(exp.Table) if each.name.lower() == name)
        return any(_compares_rows(each, (*seen, name), is_sorted) for each in readers)
    is_source = isinstance(query, exp.From | exp.Join) or isinstance(
        outer, exp.From | exp.Subquery | exp.SetOperation
    )
    is_joined = isinstance(outer, exp.Join) and query.arg_key == "this"
    return outer is not None and (is_source or is_joined) and _compares_rows(outer, seen, is_sorted)


def _is_by_place(clause: exp.Expr) -> bool:
    """Whether the clause uses rowid as a position. In a call such as kind(rowid) it only names the row."""
    rowids = (each for each in clause.find_all(exp.Column) if each.name.lower() == "rowid")
    return any(not isinstance(each.parent, exp.Anonymous) for each in rowids)
