"""The paths outside which an object is not drawn."""

import ctypes
from typing import Any

import pypdfium2.raw as raw

from pincite.adapters.pdfium.calls import unchecked
from pincite.adapters.pdfium.objects import Bounds, Drawn, segments_at

_MOST_SEGMENTS = 8

clip_of = unchecked(raw.FPDFPageObj_GetClipPath, ctypes.c_void_p)
clip_count = unchecked(raw.FPDFClipPath_CountPaths, ctypes.c_int, ctypes.c_void_p)
clip_segment = unchecked(
    raw.FPDFClipPath_GetPathSegment, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int, ctypes.c_int
)
_clip_size = unchecked(raw.FPDFClipPath_CountPathSegments, ctypes.c_int, ctypes.c_void_p, ctypes.c_int)


def clip_rectangle(clip: int, path: int, matrix: Any) -> Bounds | None:
    """The bounds of a clipping path, or None if it is not a rectangle."""
    count = _clip_size(clip, path)
    if not 0 < count <= _MOST_SEGMENTS:
        return None
    corners = segments_at([clip_segment(clip, path, at) for at in range(count)], matrix)
    xs, ys = {round(corner.x) for corner in corners}, {round(corner.y) for corner in corners}
    is_rectangle = len(xs) == len(ys) == 2 and len({(round(x), round(y)) for _, x, y in corners}) == 4
    return (min(xs), min(ys), max(xs), max(ys)) if is_rectangle else None


def cropped_bounds(drawn: Drawn) -> Bounds:
    """The bounds after clipping by rectangles. If nothing is left, their sides are the wrong way round."""
    clip = clip_of(drawn.handle)
    clips = (clip_rectangle(clip, path, drawn.matrix) for path in range(clip_count(clip)))
    lefts, bottoms, rights, tops = zip(drawn.bounds, *filter(None, clips), strict=True)
    return max(lefts), max(bottoms), min(rights), min(tops)
