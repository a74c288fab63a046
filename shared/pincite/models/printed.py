"""What is printed on a page, before anything is known about its layout.

Text may run in four directions. A frame is the page turned until text of one direction reads rightwards;
its `turn` counts the quarter turns, clockwise, from there to the page as displayed. Lengths are points,
from the top left.
"""

from typing import NamedTuple

PLAIN, BOLD, ITALIC = 0, 1, 2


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
    """As in a Run."""
    backwards: bool = False
    """Written from right to left."""


class Print(NamedTuple):
    """One page. Rules and pictures are placed as displayed; spans are in the order of drawing."""

    width: float
    height: float
    spans: list[PrintedSpan]
    rules: list[Rect]
    pictures: list[Rect]
    watermarks: list[str]
