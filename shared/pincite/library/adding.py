"""The steps of `add`, which are the same for a local home and for a tenant behind a URL."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from pincite.errors import ConflictError, DocumentError, ForbiddenError, InvalidRequestError
from pincite.library.arguments import encodable
from pincite.library.input_files import InputFile, folders_among, with_namesakes
from pincite.library.placing import Placer
from pincite.models.documents import Document, DocumentOptions
from pincite.settings.limits import Limits

OnProgress = Callable[[list[Document]], None]
ConfirmPrune = Callable[[list[str]], bool]


@dataclass(frozen=True)
class Submission:
    """A file that has been handed over, and is waited for."""

    name: str
    sha256: str | None = None
    after_version: int = 0
    """The newest version before this file was sent. A later one that failed is this file's."""


class Destination(ABC):
    """Where `add` puts files. The defaults suit a tenant, which does not know the paths of its files."""

    def has_ocr(self) -> bool:
        return True

    @abstractmethod
    def submit(self, file: InputFile, options: DocumentOptions, replace: bool) -> Submission: ...

    @abstractmethod
    def finish(
        self, submissions: Sequence[Submission], options: DocumentOptions, on_progress: OnProgress | None
    ) -> list[Document]:
        """Waits until each is ready or has failed."""

    def source_of(self, name: str) -> str | None:
        """The path that the document was added from."""
        return None

    def departed(
        self, folders: Sequence[Path], found: Sequence[InputFile], confirm: ConfirmPrune | None
    ) -> list[str]:
        """The names of the documents that were added from those folders, and whose files have left them."""
        return []

    def prune(self, names: Sequence[str]) -> list[Document]:
        """Removes documents that `departed` named."""
        return []


def add_files(
    destination: Destination,
    files: Sequence[InputFile],
    options: DocumentOptions,
    *,
    limits: Limits,
    placer: Placer | None,
    replace: bool,
    prune_below: Sequence[str],
    confirm_prune: ConfirmPrune | None,
    on_progress: OnProgress | None,
) -> list[Document]:
    """Returns a document for each file, in order, and then those that were pruned."""
    if prune_below and all(map(os.path.isfile, prune_below)):
        raise InvalidRequestError("Pruning needs a folder.")
    files = with_namesakes(placer.place(files) if placer else files)
    departed = destination.departed(folders_among(prune_below), files, confirm_prune) if prune_below else []
    outcomes: list[Submission | Document] = []
    for file in files:
        try:
            file.check(limits)
            twin = placer and placer.restricted_twin(file)
            outcomes.append(_not_copied(file, twin) if twin else destination.submit(file, options, replace))
        except (DocumentError, ConflictError, ForbiddenError, InvalidRequestError, OSError) as error:
            outcomes.append(file.refused(error))
    submissions = [each for each in outcomes if isinstance(each, Submission)]
    finished = iter(destination.finish(submissions, options, on_progress))
    documents = [next(finished) if isinstance(each, Submission) else each for each in outcomes]
    present = {document.name for document in documents}
    return documents + destination.prune([name for name in departed if name not in present])


def _not_copied(file: InputFile, twin: Document) -> Document:
    warning = (
        f"{file.path} has the same content, and was not added: --copy opens it to others as {file.name}."
    )
    return twin.model_copy(update={"warnings": [*twin.warnings, encodable(warning)]})
