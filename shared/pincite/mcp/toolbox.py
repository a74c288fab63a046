"""The answering model's own tools, for an agent."""

from base64 import b64decode
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

from mcp.server.mcpserver import Context, Image
from pydantic import Field

from pincite.citations.support.places import REFERENCE
from pincite.library.protocol import Library
from pincite.mcp.calling import Conditions, Name, Names, run
from pincite.mcp.results import FindResult, Notes, NumberedPassage, Passages, Queried
from pincite.models.comparisons import ChangeKind
from pincite.models.tools import PassagePlace, ToolName, ToolReply
from pincite.toolbox import arguments

Pages = Annotated[str | int | None, Field(description="Physical pages or slides: `5` or `5-7, 12`.")]


def _described_as(own: type[arguments.Arguments]) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    def describe(tool: Callable[..., Any]) -> Callable[..., Any]:
        tool.__doc__ = own.__doc__
        return tool

    return describe


class Toolbox:
    """The tools of one agent. It numbers the passages that they give, so that `calculate` can name them."""

    def __init__(self, library: Library) -> None:
        self._library, self._evidence = library, list[PassagePlace]()
        self.tools: list[Callable[..., object]] = [
            self.search,
            self.outline,
            self.read,
            self.find,
            self.look,
            self.query,
            self.calculate,
            self.compare,
        ]

    async def search(
        self,
        context: Context,
        query: Annotated[str, Field(description="The question, whole.")],
        queries: Annotated[list[str] | None, Field(description="Up to 8 further searches.")] = None,
        k: Annotated[int, Field(description="How many passages.", ge=1, le=30)] = 8,
        documents: Names = None,
        where: Conditions = None,
    ) -> Passages:
        """Find the passages that best match, each with its reference.

        Plan the search yourself, and put two to four further searches in `queries`: one for each fact or
        figure that you need, in the words that the document would use and not those of the question. For a
        margin, search for the statement and the rows that it is calculated from; for a fault, the heading of
        the remedy. Name documents in `documents`, not in the query. If the answer is not there, search again
        in other words before you say so.
        """
        reply = await self._use(context, "search", documents, where, queries=[query, *(queries or ())], k=k)
        return Passages(passages=self._passages(reply), notes=reply.notes)

    @_described_as(arguments.OutlineArguments)
    async def outline(self, context: Context, document: str | None = None, pages: Pages = None) -> Notes:
        reply = await self._use(context, "outline", document=document, pages=pages)
        return Notes(text="\n\n".join(reply.notes))

    @_described_as(arguments.ReadArguments)
    async def read(
        self,
        context: Context,
        document: Name,
        page: int | None = None,
        pages: Pages = None,
        section: Annotated[str | None, Field(description="Its heading.")] = None,
        start: Annotated[int, Field(description="Where to go on from, as the last read said.")] = 0,
    ) -> Passages:
        reply = await self._use(
            context, "read", document=document, page=page, pages=pages, section=section, start=start
        )
        return Passages(passages=self._passages(reply), notes=reply.notes)

    @_described_as(arguments.FindArguments)
    async def find(
        self,
        context: Context,
        words: list[str] | str,
        documents: Names = None,
        where: Conditions = None,
        pages: Pages = None,
    ) -> FindResult:
        reply = await self._use(context, "find", documents, where, words=words, pages=pages)
        assert reply.result
        counts = [dict(zip(reply.result.columns, row, strict=True)) for row in reply.result.rows]
        return FindResult(
            counts=counts, passages=self._passages(reply), notes=[*reply.result.warnings, *reply.notes]
        )

    @_described_as(arguments.LookArguments)
    async def look(
        self,
        context: Context,
        document: Name,
        page: int | None = None,
        pages: Pages = None,
        region: Annotated[
            list[float] | None, Field(description="Left, top, right, bottom, from 0 to 1.")
        ] = None,
        picture: Annotated[
            int | None, Field(description='3 for "picture 3", in a file that is no PDF.')
        ] = None,
    ) -> list[str | Image]:
        reply = await self._use(
            context, "look", document=document, page=page, pages=pages, picture=picture, region=region
        )
        text = "\n".join([*(each.reference for each in reply.views), *reply.notes])
        return [text, *(Image(data=b64decode(each), format="png") for each in reply.pictures)]

    @_described_as(arguments.QueryArguments)
    async def query(
        self, context: Context, sql: str, documents: Names = None, where: Conditions = None
    ) -> Queried:
        reply = await self._use(context, "query", documents, where, sql=sql)
        assert reply.result
        return Queried.of(reply.result, self._library.page_url)

    async def calculate(self, context: Context, expression: str) -> Notes:
        """Exact arithmetic: + - * / ^, brackets, abs() and sum(). A figure in brackets is negative.

        Name each figure by its passage's `number`, as printed, with a cell's row and column:
        "[3: 90 | Sales, 2023] - [3: 80 | Sales, 2022]". Give any other as a plain number.
        """
        numbers = {int(each["line"]) for each in REFERENCE.finditer(expression)}
        evidence = {n: each for n, each in enumerate(self._evidence, 1) if n in numbers}
        use = partial(self._library.use_tool, "calculate", {"expression": expression}, evidence=evidence)
        return Notes(text="\n".join((await run(self._library, context, use)).notes))

    async def compare(
        self,
        context: Context,
        old: Annotated[str, Field(description="Alone: against its previous version. NAME@3 is a version.")],
        new: str | None = None,
        section: Annotated[str | None, Field(description="Its heading.")] = None,
        kind: ChangeKind | None = None,
        figures: Annotated[bool, Field(description="Only changes of figures and dates.")] = False,
        start: Annotated[int, Field(description="Where to go on from, as the last call said.")] = 0,
    ) -> Passages:
        """What was changed, added, removed or moved between two documents or versions, with both sides.

        `check` and `read_pages` know only the current version, so quote an earlier one as it is given here.
        """
        given = {"old": old, "new": new, "section": section, "kind": kind, "figures": figures, "start": start}
        reply = await self._use(context, "compare", None, None, **given)
        return Passages(passages=self._passages(reply), notes=reply.notes)

    async def _use(
        self,
        context: Context,
        name: ToolName,
        documents: Names = None,
        where: Conditions = None,
        **given: Any,
    ) -> ToolReply:
        use = partial(self._library.use_tool, name, given, documents=documents, where=where)
        return await run(self._library, context, use)

    def _passages(self, reply: ToolReply) -> list[NumberedPassage]:
        first = len(self._evidence) + 1
        self._evidence += (PassagePlace.model_validate(vars(each)) for each in reply.passages)
        return [
            NumberedPassage.found(n, each, self._library.page_url)
            for n, each in enumerate(reply.passages, first)
        ]
