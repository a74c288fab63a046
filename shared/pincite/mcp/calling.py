"""What the tools share: their common arguments, and how one is run."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated, TypeVar

from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field

from pincite.errors import PinciteError
from pincite.library.protocol import Library
from pincite.mcp.deadline import in_time

T = TypeVar("T")

Name = Annotated[str, Field(description="Its name.")]
Names = Annotated[
    list[str] | None, Field(description="Only these documents, or folders such as `reports/`. Default: all.")
]
Conditions = Annotated[
    list[str] | None, Field(description="Conditions on metadata that must all hold: `year>=2022`.")
]


@contextmanager
def explained() -> Iterator[None]:
    """Passes our errors on as ToolError, since the SDK hides the message of any other."""
    try:
        yield
    except PinciteError as error:
        raise ToolError(str(error)) from error


async def run(
    library: Library, context: Context, work: Callable[[], T], fallback: Callable[[], T] | None = None
) -> T:
    with explained():
        return await in_time(context, library.settings.mcp_seconds, work, fallback)
