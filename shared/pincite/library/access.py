"""Checking and changing the access rules, and describing their effect."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from pincite.errors import InvalidRequestError, TooLargeError
from pincite.ingest.names import check_name
from pincite.library.arguments import as_list
from pincite.models.access import (
    EVERYWHERE,
    GROUP,
    AccessEffect,
    AccessReport,
    Rule,
    RuleChanges,
    Rules,
    audience,
    ruling_place,
)
from pincite.ports.services import Services
from pincite.reading.file_formats import format_of
from pincite.records.rules import RULES_LOST, change_rules, load_rulebook
from pincite.records.summaries import read_summaries

_MOST_BYTES = 300_000
"""The rules are one item of the catalog, and are read for every request."""
_COVERS_NOTHING = "No document is there yet."


def change_access(
    services: Services,
    given: Mapping[str, Sequence[str] | None],
    *,
    keeps_others: bool,
    dry_run: bool = False,
) -> AccessReport:
    services.viewer.require_whole_view()
    changes, library = _checked(given), _Names(services)

    def change(rules: Rules) -> Rules:
        merged = (rules if keeps_others else {}) | changes
        changed = {place: groups for place, groups in sorted(merged.items()) if groups is not None}
        for place in changed.keys() - rules.keys():
            if problem := library.case_mismatch(place):
                raise InvalidRequestError(problem)
        if len(json.dumps(changed)) > _MOST_BYTES:
            raise TooLargeError(f"The rules take more than {_MOST_BYTES:,} bytes: give them to folders.")
        return changed

    before, after = _dry_run(services, change) if dry_run else change_rules(services, change)
    return AccessReport(rules=_described(services, after, library), effects=_effects(before, after, library))


def describe_access(services: Services) -> AccessReport:
    return AccessReport(rules=_described(services, seen_rules(services), _Names(services)))


def seen_rules(services: Services) -> Rules:
    hidden = services.viewer.closed
    return {place: groups for place, groups in load_rulebook(services).rules.items() if place not in hidden}


class _Names:
    """The names of the library's documents and folders."""

    def __init__(self, services: Services) -> None:
        self.documents = [unicodedata.normalize("NFC", each.name) for each in read_summaries(services)]
        folders = {name[: found.end()] for name in self.documents for found in re.finditer("/", name)}
        self.places = {*self.documents, *folders}
        self._by_folded = {place.casefold(): place for place in self.places}

    def case_mismatch(self, place: str) -> str | None:
        for own in [place, *(place[: found.end()] for found in re.finditer("/", place))]:
            if own not in self.places and (real := self._by_folded.get(own.casefold())):
                return f"{own} does not cover {real}: capitals count in a name."
        return None


def _dry_run(services: Services, change: Callable[[Rules], Rules]) -> tuple[Rules, Rules]:
    rules = load_rulebook(services).rules
    return rules, change(rules)


def _checked(given: Mapping[str, Sequence[str] | None]) -> RuleChanges:
    changes: RuleChanges = {}
    for place, groups in given.items():
        check_name(place.removesuffix("/"))
        if not (place.endswith("/") or place == EVERYWHERE or format_of(place)):
            # Such a rule would look as if it protected a folder, and would protect nothing.
            raise InvalidRequestError(f"{place} is no document's name. A folder ends in a slash: {place}/")
        for group in as_list(groups):
            if not (re.fullmatch(GROUP, group) and group.isprintable()):
                raise InvalidRequestError(
                    f"{group[:70]!a} is not a group's name: it has no spaces or commas."
                )
        if (composed := unicodedata.normalize("NFC", place)) in changes:
            raise InvalidRequestError(f"{place} is given twice, with its accents encoded in two ways.")
        changes[composed] = None if groups is None else sorted(set(as_list(groups)))
    return changes


def _described(services: Services, rules: Rules, library: _Names) -> list[Rule]:
    counts = Counter(ruling_place(rules, name) for name in library.documents)

    def warning(place: str) -> str | None:
        if place == EVERYWHERE:
            return RULES_LOST if not rules[place] and load_rulebook(services).were_lost else None
        return None if place in library.places else library.case_mismatch(place) or _COVERS_NOTHING

    return [
        Rule(place=place, groups=groups, documents=counts[place], warning=warning(place))
        for place, groups in sorted(rules.items())
    ]


def _effects(before: Rules, after: Rules, library: _Names) -> list[AccessEffect]:
    counts: Counter[tuple[bool, str | None]] = Counter()
    for name in library.documents:
        old, new = audience(before, name), audience(after, name)
        if old is not None and new is not None:
            counts.update([*((True, group) for group in old - new), *((False, group) for group in new - old)])
        elif old != new:
            counts[old is None, None] += 1
    effects = []
    for (loses, group), count in sorted(counts.items(), key=lambda each: (not each[0][0], each[0][1] or "")):
        who = f"The group {group}" if group else "Everyone else" if loses else "Everyone"
        text = f"{who} {'loses' if loses else 'gains'} access to {count:,} document{'s' * (count > 1)}."
        effects.append(AccessEffect(group=group, loses=loses, documents=count, text=text))
    return effects
