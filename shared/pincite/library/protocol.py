"""The `Library` interface, which a local home and a tenant behind a URL both have.

A method with a body serves both. An abstract one is written in local.py and in remote/client.py.
"""

import builtins
from abc import abstractmethod
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any, Literal, Protocol, Self

from pincite.errors import NotFoundError
from pincite.library import verbs
from pincite.library.adding import ConfirmPrune, Destination, OnProgress, add_files
from pincite.library.arguments import Documents, Paths, RequestT, Where, as_list, given_options, make_request
from pincite.library.input_files import choose_files, usable_ids
from pincite.library.placing import Placer
from pincite.library.product_lists import ProductListSource
from pincite.library.verbs import ChatRequest, ReplyT, Verb
from pincite.models.access import AccessReport, Rules
from pincite.models.answers import Answer, ChatEvent, References
from pincite.models.chunks import Chunk, Source, Strategy
from pincite.models.comparisons import Comparison
from pincite.models.conversations import FeedbackReport
from pincite.models.documents import Check, Document, Listing, Status
from pincite.models.metadata import Value
from pincite.models.pages import Page, Part, SuppliedRegion
from pincite.models.products import LinkedProduct, Product
from pincite.models.queries import ListedRow, QueryResult
from pincite.models.tables import DataTable
from pincite.models.tabulations import Tabulation
from pincite.models.tools import PassagePlace, ToolName, ToolReply
from pincite.models.views import Outline
from pincite.settings import Settings


class ProductVerbs(Protocol):
    def list(self, document: str | None = None) -> builtins.list[Product]: ...

    def page(
        self, document: str | None = None, cursor: str | None = None, limit: int = 100
    ) -> Listing[Product]: ...

    def show(self, name_or_id: str, document: str | None = None) -> LinkedProduct: ...

    def of_chunk(self, chunk_id: str) -> builtins.list[LinkedProduct]: ...

    def set(self, document: str, file_or_rows: ProductListSource, /) -> builtins.list[Product]: ...

    def discover(self, document: str) -> builtins.list[Product]: ...


class FeedbackVerbs(Protocol):
    def report(self) -> FeedbackReport: ...


class Library(Protocol):
    """A library of documents. `document` is always a name or an id."""

    settings: Settings

    @property
    @abstractmethod
    def products(self) -> ProductVerbs: ...

    @property
    @abstractmethod
    def feedback(self) -> FeedbackVerbs: ...

    @property
    def page_url(self) -> str | None:
        """The web page that opens its citations, if one is known."""
        return self.settings.page_url

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @abstractmethod
    def close(self) -> None: ...

    def add(
        self,
        paths: Paths,
        *,
        replace: bool = False,
        strategy: Strategy | None = None,
        products: str | Path | None = None,
        discover_products: bool = False,
        parts: Sequence[Part] | None = None,
        regions: Sequence[SuppliedRegion] | None = None,
        password: str | None = None,
        prune: bool = False,
        confirm_prune: ConfirmPrune | None = None,
        copy: bool = False,
        metadata: Mapping[str, Value | None] | None = None,
        on_progress: OnProgress | None = None,
    ) -> builtins.list[Document]:
        """Ingests files and folders, and waits. A file that cannot go in comes back with its `failure`.

        `prune` removes the documents whose files have left those folders. They come back last, as `removed`.
        Where a folder has lost most of its files, they go only if `confirm_prune` agrees to their names.
        A file that the library holds is that document, however it is reached, unless `copy` asks for another.
        """
        options = given_options(
            strategy=strategy,
            parts=parts,
            regions=regions,
            discover_products=discover_products,
            metadata=metadata or None,
        )
        paths, destination = as_list(paths), self._destination(password, prune)
        documents = add_files(
            destination,
            choose_files(paths, products=products, options=options, has_ocr=destination.has_ocr()),
            options,
            limits=self.settings,
            placer=None if copy else Placer(self.list(), self.access(), destination.source_of),
            replace=replace,
            prune_below=paths if prune else (),
            confirm_prune=confirm_prune,
            on_progress=on_progress,
        )
        if products and not documents[0].failure:
            self.products.set(documents[0].id, products)
        return documents

    @abstractmethod
    def upload(self, name: str, content: bytes | Path) -> None:
        """Stores a file or a sidecar under that name, as a drop into the bucket does, without waiting."""

    @abstractmethod
    def update(self, document: str, *, metadata: Mapping[str, Value | None]) -> Document:
        """Sets those keys, and takes away those that are None. Nothing is read again."""

    @abstractmethod
    def remove_sidecar(self, name: str) -> Document:
        """Deletes one of a document's `sidecars`, and returns the document."""

    @abstractmethod
    def access(self) -> Rules:
        """The groups that may see each folder (`hr/`) or document that has a rule."""

    @abstractmethod
    def set_access(self, rules: Mapping[str, Sequence[str]]) -> Rules:
        """Replaces all the rules."""

    @abstractmethod
    def update_access(
        self, changes: Mapping[str, Sequence[str] | None], *, dry_run: bool = False
    ) -> AccessReport:
        """Sets those places' rules, takes away those that are None, and leaves the others.

        It says who loses and gains access. With `dry_run`, it says so and changes nothing.
        """

    @abstractmethod
    def describe_access(self) -> AccessReport:
        """The rules, each with how many documents it covers."""

    def remove(self, document: str) -> Document:
        """Hides the document at once, and returns it as it was. The sweep purges it later."""
        return self.remove_many([self.show(document).id])[0]

    @abstractmethod
    def remove_many(self, documents: Sequence[str]) -> builtins.list[Document]:
        """Takes names, ids and folders (`acme/`). Removes none if one of them is unknown."""

    @abstractmethod
    def reprocess(
        self,
        document: str | None = None,
        *,
        embedder: str | None = None,
        password: str | None = None,
        wait: bool = True,
        on_progress: OnProgress | None = None,
    ) -> builtins.list[Document]:
        """Processes that document again; with none named, every one that is outdated or has failed."""

    @abstractmethod
    def list(
        self, *, status: Status | None = None, folder: str | None = None, where: Where = ()
    ) -> builtins.list[Document]:
        """The documents in name order. `status` matches a document or its replacement."""

    def in_folder(self, folder: str) -> builtins.list[Document]:
        """The documents below `folder/`. Raises NotFoundError if there is none."""
        if found := self.list(folder=folder):
            return found
        raise NotFoundError(f"There is no document in the folder {folder}.")

    @abstractmethod
    def page(
        self,
        cursor: str | None = None,
        limit: int = 100,
        *,
        status: Status | None = None,
        folder: str | None = None,
        where: Where = (),
    ) -> Listing[Document]:
        """The documents a page at a time, in id order."""

    @abstractmethod
    def show(self, document: str) -> Document: ...

    @abstractmethod
    def pages(self, document: str, version: int | None = None) -> builtins.list[Page]: ...

    @abstractmethod
    def outline(self, document: str, version: int | None = None) -> Outline:
        """How a version divides into pages."""

    @abstractmethod
    def read_page(self, document: str, number: int, version: int | None = None) -> Page:
        """One of `pages`, counted from 1, without loading the others."""

    @abstractmethod
    def chunks(self, document: str, version: int | None = None) -> builtins.list[Chunk]: ...

    @abstractmethod
    def tables(self, document: str, version: int | None = None) -> builtins.list[DataTable]:
        """A version's tables, each under the name by which `query` knows it."""

    @abstractmethod
    def table_rows(self, document: str, table: str, version: int | None = None) -> builtins.list[ListedRow]:
        """All rows of one table, each with its place."""

    def query(self, sql: str, *, documents: Documents = (), where: Where = ()) -> QueryResult:
        """Runs one SELECT over the documents' tables, and cites the rows that it covered."""
        return self._call(verbs.QUERY, sql=sql, documents=documents, where=where)

    def compare(
        self, old: str, new: str | None = None, *, section: str | None = None, figures: bool = False
    ) -> Comparison:
        """The changes from `old` to `new`, or since `old`'s previous version. `NAME@3` names a version."""
        get = partial(self._call, verbs.COMPARE, section=section, figures=figures)
        whole = get(old=old, new=new)
        # Later pages name the versions, in case a document is replaced meanwhile.
        old, new = (f"{each.document_id}@{each.version}" for each in (whole.old, whole.new))
        while whole.next_cursor:
            page = get(old=old, new=new, cursor=whole.next_cursor)
            whole.changes += page.changes
            whole.next_cursor = page.next_cursor
        return whole

    def use_tool(
        self,
        name: ToolName,
        arguments: Mapping[str, Any],
        *,
        documents: Documents = (),
        where: Where = (),
        evidence: Mapping[int, PassagePlace] | None = None,
    ) -> ToolReply:
        """Uses one of the answering model's tools. `evidence` holds the passages that `calculate` names."""
        return self._call(
            verbs.tool_verb(name), arguments=arguments, documents=documents, where=where, evidence=evidence
        )

    def search(
        self,
        query: str,
        k: int = 8,
        *,
        documents: Documents = (),
        where: Where = (),
        product: str | None = None,
        pages: str | None = None,
        queries: Sequence[str] = (),
        model: str | None = None,
    ) -> builtins.list[Source]:
        """The best passages. `queries` are further searches to merge in; without them, `model` plans some."""
        return self._call(
            verbs.SEARCH,
            query=query,
            k=k,
            documents=documents,
            where=where,
            product=product,
            pages=pages,
            queries=queries,
            model=model,
        ).sources

    def ask(
        self,
        question: str,
        paths: Paths = (),
        *,
        documents: Documents = (),
        where: Where = (),
        product: str | None = None,
        pages: str | None = None,
        references: References | None = None,
        model: str | None = None,
        conversation_id: str | None = None,
        user: str | None = None,
        brief: bool = False,
        keep: bool = True,
    ) -> Answer:
        """The answer. `paths` are added first, and the question is asked of them."""
        events = self.stream(
            question,
            documents=as_list(documents) + (usable_ids(self.add(paths)) if paths else []),
            where=where,
            product=product,
            pages=pages,
            references=references,
            model=model,
            conversation_id=conversation_id,
            user=user,
            brief=brief,
            keep=keep,
        )
        return final_answer(events)

    def stream(
        self,
        question: str,
        *,
        documents: Documents = (),
        where: Where = (),
        product: str | None = None,
        pages: str | None = None,
        references: References | None = None,
        model: str | None = None,
        conversation_id: str | None = None,
        user: str | None = None,
        brief: bool = False,
        keep: bool = True,
    ) -> Generator[ChatEvent, None, None]:
        """Status events, steps and provisional text, then the Answer. Closing the generator stops the model.

        `brief` also gives the answer in a few words, as `value`. With a `user`, their preferences apply, and
        the turn is kept in a conversation of theirs unless `keep` is false.
        """
        request = make_request(
            ChatRequest,
            question=question,
            documents=documents,
            where=where,
            product=product,
            pages=pages,
            references=references,
            model=model,
            conversation_id=conversation_id,
            brief=brief,
            keep=keep,
        )
        return self._stream(request, user)

    def tabulate(
        self,
        questions: str | Sequence[str],
        *,
        by: Literal["document", "product"] = "document",
        documents: Documents = (),
        where: Where = (),
        model: str | None = None,
        concurrency: int | None = None,
        on_progress: Callable[[int, int], None] | None = None,
    ) -> Tabulation:
        """Asks each question of each document in scope, or of each product. A cell that fails has an `error`.

        `on_progress` gets the cells done and their total, first before anything is asked.
        """
        from pincite.library.tabulating import tabulate

        ids = set(self._ids_among(documents))
        scope = [each for each in self.list(where=where) if not ids or each.id in ids]
        return tabulate(
            as_list(questions),
            scope,
            by,
            ask=partial(self.ask, model=model, brief=True, keep=False),
            list_products=self.products.list,
            limits=self.settings,
            concurrency=concurrency,
            on_progress=on_progress or (lambda *_: None),
        )

    def check(
        self, text: str, *, documents: Documents = (), where: Where = (), model: str | None = None
    ) -> Answer:
        """Finds pages for each claim of a text written elsewhere, and says whether they support it.

        `model` judges their meaning, in place of the one that is set; "off" compares words alone.
        """
        return self._call(verbs.CHECK, text=text, documents=documents, where=where, model=model)

    @abstractmethod
    def diagnose(self) -> builtins.list[Check]:
        """Checks every document against the index and the files, and tries each model. It writes nothing."""

    @abstractmethod
    def repair(
        self, *, password: str | None = None, wait: bool = True, on_progress: OnProgress | None = None
    ) -> builtins.list[Document]:
        """Rebuilds lost and failed documents from their originals. One that cannot be has a `failure`."""

    def _ids_among(self, documents: Documents) -> builtins.list[str]:
        """Each id once. Raises NotFoundError for a name or a folder that stands for no document."""
        named = (self.in_folder(n) if n.endswith("/") else [self.show(n)] for n in as_list(documents))
        return list(dict.fromkeys(document.id for found in named for document in found))

    def _call(self, verb: Verb[RequestT, ReplyT], **fields: object) -> ReplyT:
        return self._run(verb, make_request(verb.request, **fields))

    @abstractmethod
    def _run(self, verb: Verb[RequestT, ReplyT], request: RequestT) -> ReplyT: ...

    @abstractmethod
    def _stream(self, request: ChatRequest, user: str | None) -> Generator[ChatEvent, None, None]: ...

    @abstractmethod
    def _destination(self, password: str | None, prune: bool) -> Destination:
        """Raises for a fault that would stop every file."""


def final_answer(events: Generator[ChatEvent, None, None]) -> Answer:
    with closing(events):
        return next(event for event in events if isinstance(event, Answer))
