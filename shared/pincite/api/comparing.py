"""What changed between two documents or versions."""

from fastapi import APIRouter
from pydantic import Field

from pincite.api.callers import MAY_READ, ServedLibrary
from pincite.api.shapes import RequestBody
from pincite.models.comparisons import Comparison

router = APIRouter(tags=["documents"], dependencies=[MAY_READ])
_MOST_BYTES = 3_000_000
"""Lambda cuts a response at 6 MB."""


class CompareRequest(RequestBody):
    old: str = Field(description="A name or an id, with `@3` for a version.", examples=["policy.pdf"])
    new: str | None = Field(None, description="Without it, `old` is compared with its previous version.")
    section: str | None = Field(None, description="Only the changes under this heading.")
    figures: bool = Field(False, description="Only the changes of figures and dates.")
    cursor: str | None = Field(None, description="The `next_cursor` of the page before.")


@router.post("/compare")
def compare(body: CompareRequest, library: ServedLibrary) -> Comparison:
    """What was added, removed, changed or moved, with a citation on each side."""
    from pincite.comparing import running  # slow to load

    return running.compare(
        library.services, body.old, body.new, body.section, body.figures, body.cursor, _MOST_BYTES
    )
