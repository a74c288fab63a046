"""The tools by name: how each is described, and how a call of one is read."""

import json
from collections.abc import Callable
from functools import cache
from typing import Any

from pydantic import ValidationError
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from pincite.errors import InvalidRequestError
from pincite.ports.models import Tool
from pincite.search.merging import search_all
from pincite.search.readiness import readiness_of
from pincite.text.listing import first_few
from pincite.toolbox import arguments
from pincite.toolbox.calculating import calculate, query
from pincite.toolbox.comparing import compare
from pincite.toolbox.finding import find
from pincite.toolbox.loading import load_passages
from pincite.toolbox.looking import look
from pincite.toolbox.outlining import outline
from pincite.toolbox.reading import passages_within, read
from pincite.toolbox.workspace import Output, ToolBudget, Workspace

_MOST_NAMED = 3


def search(workspace: Workspace, asked: arguments.SearchArguments, budget: ToolBudget) -> Output:
    scope = workspace.narrowed(asked.documents)
    if not (sources := search_all(scope, asked.queries, asked.k)):
        readiness_of(scope, whole=True).require_index()
    passages, _ = passages_within(
        budget.tokens, workspace.with_owners(load_passages(scope.services.files, sources))
    )
    sought = first_few([f'"{each}"' for each in asked.queries], _MOST_NAMED)
    return Output(f"Searching for {sought}", ["Nothing was found."] * (not passages), passages)


TOOLS: dict[str, tuple[type[arguments.Arguments], Callable[[Workspace, Any, ToolBudget], Output]]] = {
    "search": (arguments.SearchArguments, search),
    "outline": (arguments.OutlineArguments, outline),
    "read": (arguments.ReadArguments, read),
    "find": (arguments.FindArguments, find),
    "look": (arguments.LookArguments, look),
    "query": (arguments.QueryArguments, query),
    "calculate": (arguments.CalculateArguments, calculate),
    "compare": (arguments.CompareArguments, compare),
}


class _PlainSchema(GenerateJsonSchema):
    """A minimal schema: its tokens are paid for with each question, and some providers refuse `anyOf`."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def nullable_schema(self, schema: Any) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: Any) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def str_schema(self, schema: Any) -> JsonSchemaValue:
        return {"type": "string"}


@cache
def offered() -> tuple[Tool, ...]:
    schemas = {name: own.model_json_schema(schema_generator=_PlainSchema) for name, (own, _) in TOOLS.items()}
    return tuple(
        Tool(
            name,
            schema["description"],
            {k: v for k, v in schema.items() if k in ("type", "properties", "required")},
        )
        for name, schema in schemas.items()
    )


def read_call(name: str, written: str) -> arguments.Arguments:
    """`written` is the arguments in JSON."""
    if name not in TOOLS:
        raise InvalidRequestError(f"There is no tool called {json.dumps(name[:60])}: use {', '.join(TOOLS)}.")
    try:
        return TOOLS[name][0].model_validate_json(written.strip() or "{}")
    except ValidationError as error:
        problems = [f"{'.'.join(map(str, e['loc']))[:60]}: {e['msg']}".lstrip(": ") for e in error.errors()]
        takes = ", ".join(TOOLS[name][0].model_fields)
        raise InvalidRequestError(f"{first_few(problems, _MOST_NAMED)}. {name} takes {takes}.") from error


def use(workspace: Workspace, name: str, asked: arguments.Arguments, budget: ToolBudget) -> Output:
    return TOOLS[name][1](workspace, asked, budget)
