"""Reasoning that arrives as part of a reply's text."""

from pincite.ports.models import END_OF_REASONING

_THINK = "<think>"


class Thinking:
    """Drops the reasoning with which some servers open the reply itself, and leading white space."""

    def __init__(self, *, is_open: bool) -> None:
        """`is_open`: the reply starts within reasoning, with no <think>, as the previous one did."""
        self._is_open, self._seen = is_open, ""
        self._held: str | None = ""

    @property
    def ended_without_opening_tag(self) -> bool:
        return END_OF_REASONING in self._seen and not self._seen.lstrip().startswith(_THINK)

    def without(self, delta: str) -> str:
        self._seen += delta
        if self._held is None:
            return delta
        held = (self._held + delta).lstrip()
        if (self._is_open or held.startswith(_THINK)) and END_OF_REASONING in held:
            held, self._is_open = held.partition(END_OF_REASONING)[2].lstrip(), False
        undecided = self._is_open or _THINK.startswith(held) or held.startswith(_THINK)
        self._held = held if undecided else None
        return "" if undecided else held

    def rest(self) -> str:
        """Text that was held back as reasoning, but turned out to be the reply."""
        return self._held if self._held and not self._held.startswith(_THINK) else ""
