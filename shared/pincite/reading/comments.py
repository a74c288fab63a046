"""Comments and notes as text, each with a prefix such as "Comment by Ann" that shows in its quote."""

import textwrap

_LONGEST = 500


def comment_prefix(author: str | None) -> str:
    return f"Comment by {author}" if author else "Comment"


def with_prefix(prefix: str, text: str) -> list[str]:
    """The text in parts that are short enough to be quoted whole, each with the prefix."""
    return [f"{prefix}: {part}" for part in textwrap.wrap(text, _LONGEST)]
