"""A reply as it may be shown while it arrives: without markers, references or the no-answer signal."""

import re
from collections.abc import Sequence
from io import StringIO

from pincite.answering.writing.instruction import NO_ANSWER, opens_with_signal, signal_spans
from pincite.citations.replies.markers import (
    BETWEEN_MARKERS,
    LONGEST_MARKER,
    OPENERS,
    find_markers,
    without_cut_marker,
)
from pincite.citations.replies.reference_lists import find_reference_lists, undecided_from

_SIGNAL_STARTS = "|".join(
    NO_ANSWER[:length].replace("_", r"\\?[_ -]?") for length in range(1, len(NO_ANSWER) + 1)
)
_OPEN = rf"[{re.escape(OPENERS)}][^\]］】〕)）\n]{{0,{LONGEST_MARKER}}}"
_CLOSE = r"[\]］】〕)）]"
# The text after a bracket decides whether it is code, a link or a marker, so a closed one is held back too.
_UNDECIDED = re.compile(
    rf"(?:(?:{_OPEN}{_CLOSE}(?:{BETWEEN_MARKERS.pattern})){{0,8}}{_OPEN}"
    rf"(?:{_CLOSE}(?:[^\n]{{0,2}}| and? ?|\([^()\s]{{0,{LONGEST_MARKER}}}))?"
    rf"|<(?:s(?:u(?:p(?:>[^<]{{0,40}}(?:<[/sup]{{0,4}})?)?)?)?)?|[*`<_]{{0,3}}(?:{_SIGNAL_STARTS}|(?i:no\\?(?:_[a-z]{{0,6}})?))?[*`>_.:]{{0,4}})\Z"
)
# Each scan reads all the text that is held back, and some before it. To keep the total cost linear when a
# model loops, the next scan waits until the held text or the reply has grown by a share.
_HELD_FREELY, _HELD_SHARE, _REPLY_SHARE = 200, 1 / 2, 1 / 200


class DeltaFilter:
    def __init__(self, passages: Sequence[str]) -> None:
        self._passages = [" ".join(passage.split()) for passage in passages]
        self._seen, self._unseen = "", StringIO()
        self._decided = 0

    @property
    def reply(self) -> str:
        """Everything that the model has said."""
        if self._unseen.tell():
            self._seen, self._unseen = self._seen + self._unseen.getvalue(), StringIO()
        return self._seen

    def feed(self, text: str) -> str:
        """Returns what can now be shown. Text that may turn out to be a marker or a heading is held back."""
        self._unseen.write(text)
        held_back = len(self._seen) - self._decided - _HELD_FREELY
        if self._unseen.tell() < max(held_back * _HELD_SHARE, len(self._seen) * _REPLY_SHARE):
            return ""
        end = undecided_from(self.reply, self._decided)
        while (held := self._held_before(end)) < end:
            end = held
        return self._release(end)

    def finish(self) -> str:
        return self._release(len(without_cut_marker(self.reply).rstrip()))

    def _held_before(self, end: int) -> int:
        if end == len(self.reply):
            tail = _UNDECIDED.search(self.reply, max(self._decided, end - 2 * LONGEST_MARKER - 4))
            end = tail.start() if tail else end
        end = self._decided + len(self.reply[self._decided : end].rstrip())
        return next((start for start, stop in self._hidden() if start < end < stop), end)

    def _hidden(self) -> list[tuple[int, int]]:
        reply, start = self.reply, self._decided
        spans = [(each.start, each.end) for each in find_markers(reply, self._passages, start)]
        spans += [(each.start, each.end) for each in find_reference_lists(reply, start)]
        return sorted(spans + signal_spans(reply, start))

    def _release(self, end: int) -> str:
        if end <= self._decided or opens_with_signal(self.reply):
            return ""
        shown, at = "", self._decided
        for start, stop in self._hidden():
            if start < end:
                shown, at = (shown + self.reply[at:start]).rstrip(), max(at, stop)
        self._decided = max(at, end)
        return shown + self.reply[at:end]
