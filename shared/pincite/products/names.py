"""Finding whole names in text, in time that does not grow with the number of names."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from pincite.text.words import fold, name_tokens

_STOPS = frozenset(".,;!?")
_BROKEN_WORD = re.compile(r"[-\u2010\u00ad](?<=\w.)[ \t]?\r?\n[ \t]{0,80}(?=\w)")
_CONTEXT = 60
_JOINT = re.compile(r"(?<=[^\W\d]{3})-(?=[^\W\d]{3})|(?<=[^\W\d])[- ](?=\d)|(?<=\d)[- ](?=[^\W\d])")
_CODE_JOINT = re.compile(r"(?<=[^\W\d]{2})(?=\d)")


def name_key(name: str) -> str:
    """Equal for two spellings of one name; empty if it has no letter or digit."""
    found = [token for token in name_tokens(name) if token not in _STOPS]
    return " ".join(found) if any(token != "+" for token in found) else ""


def is_named(name: str, text: str) -> bool:
    return bool(NameFinder([[name]]).find(text))


@dataclass(slots=True, eq=False)
class _Node:
    next: dict[str, "_Node"] = field(default_factory=dict)
    owners: list[int] = field(default_factory=list)


class NameFinder:
    """A trie of every product's names. A product is identified by its index in the list."""

    def __init__(self, products: Iterable[Iterable[str]]) -> None:
        self._root = _Node()
        variants: list[tuple[int, set[tuple[str, ...]]]] = []
        for place, names in enumerate(products):
            names = list(names)
            for spelling in {tuple(name_tokens(name)) for name in names}:
                self._node(spelling).owners.append(place)
            variants.append((place, {variant for name in names for variant in _variants(name)}))
        # A variant never takes a spelling that is another product's own.
        free = [
            (place, node) for place, found in variants for node in map(self._node, found) if not node.owners
        ]
        for place, node in free:
            node.owners.append(place)
        # Most words start no name. Two flat sets say so faster than the trie, which outgrows the CPU's cache.
        firsts = self._root.next.items()
        self._one_word_names = {first for first, node in firsts if node.owners}
        self._openings = {(first, second) for first, node in firsts for second in node.next}

    def find(self, text: str) -> set[int]:
        """The products that the text names. A name inside a longer name does not count."""
        nodes = {node for _, _, node in self._spans(name_tokens(_BROKEN_WORD.sub("", text)))}
        for hyphen in _BROKEN_WORD.finditer(text):  # the hyphen may belong to the name, as in "X-Ray"
            before = name_tokens(text[max(hyphen.start() - _CONTEXT, 0) : hyphen.start()])
            spans = self._spans(before + name_tokens(text[hyphen.end() : hyphen.end() + _CONTEXT]))
            nodes.update(node for first, stop, node in spans if first < len(before) < stop)
        return {place for node in nodes for place in node.owners}

    def _spans(self, found: list[str]) -> Iterator[tuple[int, int, _Node]]:
        covered, whole, openings = 0, self._one_word_names, self._openings
        starts = [at for at, two in enumerate(pairwise([*found, ""])) if two in openings or two[0] in whole]
        for start in starts:
            node, stop, longest = self._root.next.get(found[start]), start + 1, None
            while node:
                if node.owners and stop > covered:
                    longest, covered = node, stop
                node = node.next.get(found[stop]) if stop < len(found) else None
                stop += 1
            if longest:
                yield start, covered, longest

    def _node(self, spelling: tuple[str, ...]) -> _Node:
        node = self._root
        for token in spelling:
            if token not in node.next:
                node.next[token] = _Node()
            node = node.next[token]
        return node


def _variants(name: str) -> set[tuple[str, ...]]:
    """Other spellings: "St Ives" for "St. Ives", "AB12" for "AB-12" and the reverse, "LunaTM" for "Luna"."""
    folded, plain = fold(name), name_key(name).split()
    spellings = [plain, name_tokens(_JOINT.sub("", folded)), name_tokens(_CODE_JOINT.sub(" ", folded))]
    if plain:
        spellings.append([*plain[:-1], plain[-1] + "tm"])
    return {tuple(spelling) for spelling in spellings}
