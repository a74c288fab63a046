"""What is printed on a page, before anything is known about its layout.

Text may run in four directions. A frame is the page turned until text of one direction reads rightwards;
its `turn` counts the quarter turns, clockwise, from there to the page as displayed. Lengths are points,
from the top left.
"""

from typing import Any, NamedTuple

PLAIN, BOLD, ITALIC = 0, 1, 2
STRUCK = "␡"
"""Stands for each struck character until the page is laid out."""
BLACKED_OUT = "█"
"""Stands for words under a dark bar, so that their sentence is seen to lack something."""


class Rect(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


class PrintedSpan(NamedTuple):
    """Words that stand close together on one line, parted by single spaces, in their own frame."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    size: float
    style: int = PLAIN
    turn: int = 0
    edges: str = ""
    """Where each word starts and ends, as in `Run.edges`."""
    backwards: bool = False
    """Written from right to left."""
    line: int = 0
    """The number that the margin gives its line, if any."""


class Comment(NamedTuple):
    text: str
    author: str
    box: Rect


class PrintedImage(NamedTuple):
    box: Rect
    dpi: float
    checksum: int
    """The checksum is the same for copies of the image on other pages."""


class PictureText(NamedTuple):
    """What OCR read in a picture, placed on the page."""

    box: Rect
    spans: list[PrintedSpan]
    rules: list[Rect]


class Print(NamedTuple):
    """One page. Rules and pictures are placed as displayed; spans are in the order of drawing."""

    width: float
    height: float
    spans: list[PrintedSpan]
    rules: list[Rect]
    pictures: list[Rect]
    watermarks: list[str]
    comments: tuple[Comment, ...] = ()
    files: tuple[str, ...] = ()
    """The names of the files that are attached to the page."""
    has_hidden_text: bool = False
    has_struck_text: bool = False
    images: tuple[PrintedImage, ...] = ()
    """The images that are large enough to hold words, and have few or none laid over them."""

    def __reduce__(self) -> tuple[Any, ...]:
        """Plain tuples are pickled several times as fast as named ones."""
        return _unpickled_print, (
            *self[:2],
            list(map(tuple, self.spans)),
            list(map(tuple, self.rules)),
            *self[4:],
        )


def _unpickled_print(width: float, height: float, spans: list[Any], rules: list[Any], *rest: Any) -> Print:
    return Print(width, height, list(map(PrintedSpan._make, spans)), list(map(Rect._make, rules)), *rest)
