"""What a picture's size alone says of it."""

Size = tuple[float, float]
"""Width and height as displayed, in inches."""

# Logos and icons are smaller, and rules are thinner.
_LEAST_AREA, _LEAST_SIDE = 2.0, 0.4
MOST_REPEATS = 2
"""A picture that is shown more often is a letterhead or a background."""


def may_hold_text(size: Size | None) -> bool:
    """A picture whose size is not known may be large."""
    return not size or (size[0] * size[1] >= _LEAST_AREA and min(size) >= _LEAST_SIDE)
