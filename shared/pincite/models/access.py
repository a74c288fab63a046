"""Who may see which folders and documents."""

import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Self, TypeAlias

from pydantic import BaseModel, Field

from pincite.errors import ForbiddenError

Rules: TypeAlias = dict[str, list[str]]
"""The groups that may see each place: a folder (`hr/`), a document, or `*` for all that has no other rule."""
RuleChanges: TypeAlias = dict[str, list[str] | None]
"""None takes a place's rule away."""

ADMINS, WRITERS, READERS = "admins", "writers", "readers"
EVERYWHERE = "*"
RULES_NAME = ".pincite-access.json"
"""The file among the uploads that holds the rules."""
GROUP = r"[^\s,\[\]\x00-\x1f]{1,128}"
"""A group's name. API Gateway passes a person's groups as one text, divided by the excluded characters."""


class Rule(BaseModel):
    place: str
    groups: list[str]
    documents: int = Field(description="How many it covers, less those under a longer rule.")
    warning: str | None = Field(None, description="Why it may not do what was meant.")


class AccessEffect(BaseModel):
    group: str | None = Field(description="Null for everyone who is in none of the rule's groups.")
    loses: bool = Field(description="False if it gains.")
    documents: int
    text: str = Field(description="The same, as a sentence.")


class AccessReport(BaseModel):
    rules: list[Rule]
    effects: list[AccessEffect] = Field([], description="Of a change: who loses and who gains documents.")


def ruling_place(places: Collection[str], name: str) -> str | None:
    """The place whose rule applies to the name: the longest that matches it."""
    place = unicodedata.normalize("NFC", name)
    while place and place not in places:
        place = place[: place.rfind("/", 0, -1) + 1]
    return place or (EVERYWHERE if EVERYWHERE in places else None)


def audience(rules: Rules, name: str) -> frozenset[str] | None:
    """The groups that may see the name, besides admins. None if everyone may."""
    place = ruling_place(rules, name)
    return None if place is None else frozenset(rules[place]) - {ADMINS}


def is_more_open(rules: Rules, name: str, than: str) -> bool:
    """Whether anyone may see the first name who may not see the second."""
    own, other = audience(rules, name), audience(rules, than)
    return other is not None and (own is None or not own <= other)


def strictest(first: Rules, second: Rules) -> Rules:
    """Rules that open a name only to the groups that both open it to."""
    merged = {}
    for place in sorted(first.keys() | second.keys()):
        own = [set(rules[at]) for rules in (first, second) if (at := ruling_place(rules, place))]
        merged[place] = sorted(set.intersection(*own))
    return merged


@dataclass(frozen=True)
class Viewer:
    """One caller's rights. No field has a default, so that rights are never granted by leaving them out."""

    places: frozenset[str]
    """Every place that has a rule. Empty if no rule keeps the caller out."""
    closed: frozenset[str]
    """The places whose rule keeps the caller out."""
    is_writer: bool
    """Only writers, who can mend the library, are told which documents are not searchable."""

    @classmethod
    def of(cls, rules: Rules, groups: Collection[str]) -> Self:
        """For a caller who is not an administrator."""
        own = set(groups)
        closed = frozenset(place for place in rules if own.isdisjoint(rules[place]))
        return cls(frozenset(rules if closed else ()), closed, WRITERS in own)

    def may_see(self, name: str) -> bool:
        return ruling_place(self.places, name) not in self.closed

    def may_see_all(self, names: Iterable[str]) -> bool:
        return all(map(self.may_see, names))

    def may_read(self, remark: str) -> bool:
        """Whether a warning or a step's summary is sure to name no hidden document."""
        composed = unicodedata.normalize("NFC", remark)
        return not any(place == EVERYWHERE or place in composed for place in self.closed)

    def require_place(self, name: str) -> None:
        """Refuses a write to a hidden name, in the same words whether or not such a document exists."""
        if not self.may_see(name):
            raise ForbiddenError(f"You may not write to {name}: ask an administrator.")

    def require_whole_view(self) -> None:
        """Refuses work that concerns every document, if any is hidden from the caller."""
        if self.closed:
            raise ForbiddenError("This concerns the whole library: ask an administrator.")


ADMINISTRATOR = Viewer(places=frozenset(), closed=frozenset(), is_writer=True)
"""Sees everything. These are also the rights of ingest, and of whoever holds a local home."""
