"""One call of a tool for a caller, such as MCP, that keeps the evidence itself."""

import json
from base64 import b64encode
from collections.abc import Mapping
from typing import Any

from pincite.citations.evidence.non_text import Result, ShownImage
from pincite.citations.evidence.passages import LoadedPassage
from pincite.citations.support.sums import Sum
from pincite.errors import InvalidRequestError
from pincite.locations.spans import common
from pincite.models.tools import PassagePlace, ToolPassage, ToolReply
from pincite.search.scope import Scope
from pincite.toolbox.tools import read_call, use
from pincite.toolbox.workspace import ToolBudget, Workspace

_BUDGET = ToolBudget(tokens=12_000, pictures=4, picture_bytes=3_500_000)
"""MCP clients cut a result at some 25,000 tokens, and Lambda cuts a response at 6 MB."""
_LONGEST_PASSAGE, _MOST_PASSAGES = 50_000, 200


def use_tool(
    scope: Scope, name: str, arguments: Mapping[str, Any], evidence: Mapping[int, PassagePlace]
) -> ToolReply:
    workspace, asked = Workspace(scope), read_call(name, json.dumps(arguments))
    if len(evidence) > _MOST_PASSAGES:
        raise InvalidRequestError(f"A calculation may name {_MOST_PASSAGES} passages.")
    workspace.evidence = {number: _passage(workspace, place) for number, place in evidence.items()}
    output = use(workspace, name, asked, _BUDGET)
    items = output.items
    return ToolReply(
        summary=output.summary,
        notes=[*output.notes, *(line for each in items if isinstance(each, Sum) for line in each.lines())],
        passages=[
            ToolPassage(**dict(e.source), products=list(e.owners), change=e.change)
            for e in items
            if isinstance(e, LoadedPassage)
        ],
        result=next((each.table for each in items if isinstance(each, Result)), None),
        views=[each.citation for each in items if isinstance(each, ShownImage)],
        pictures=[b64encode(each.png).decode() for each in output.pictures],
    )


def _passage(workspace: Workspace, place: PassagePlace) -> LoadedPassage:
    document = workspace.version(place.document_id, place.version)
    span = place.start_position, place.end_position
    if common([span], document.spans_of(document.pages)) != [span] or span[1] - span[0] > _LONGEST_PASSAGE:
        raise InvalidRequestError(f"That is no passage of {document.name}.")
    return workspace.passage_of(document, *span)
