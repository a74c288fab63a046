"""Finding out what is wrong with an installation, and saying what to do about it."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING
from uuid import uuid4

from pincite.errors import DamagedError, ModelError, NotFoundError, PinciteError
from pincite.ingest.options import source_of
from pincite.library.model_probes import MODEL_PROBES, probe_language_model
from pincite.library.protocol import Library
from pincite.library.store_checks import DisagreementError, StoreChecks
from pincite.models.access import is_more_open
from pincite.models.documents import Check
from pincite.ports.services import Services
from pincite.records.documents import all_records
from pincite.records.embedders import load_state, search_embedder
from pincite.records.rules import RULES_LOST, load_rulebook
from pincite.settings.chat import EXTRACTIVE, names_a_model

if TYPE_CHECKING:
    from pincite.adapters.embedded.home import Home


def check_services(services: Services, home: "Home | None" = None) -> list[Check]:
    stores = StoreChecks(services, home)
    probes: dict[str, Callable[[Services], str]] = {
        "catalog": lambda _: stores.catalog(),
        "files": lambda _: stores.files(),
        "access": _access,
        "embedder": _embedder,
        "index": lambda _: stores.index(),
        "answer model": _answer_model,
        "judge": _judge,
        "reranker": _reranker,
        "cross-encoder": _cross_encoder,
        **MODEL_PROBES,
    }
    return [attempt(name, partial(probe, services)) for name, probe in probes.items()]


def check_round_trip(library: Library) -> Check:
    """Adds a one-page PDF, asks about it, and removes it."""
    return attempt("round trip", lambda: _round_trip(library))


def attempt(name: str, probe: Callable[[], str]) -> Check:
    try:
        return Check(name=name, ok=True, detail=probe())
    except DisagreementError as error:
        return Check(name=name, ok=False, detail=str(error), documents=error.documents)
    except (PinciteError, OSError) as error:
        return Check(name=name, ok=False, detail=str(error))


def _access(services: Services) -> str:
    book = load_rulebook(services)
    if book.were_lost:
        raise DamagedError(RULES_LOST)
    names: dict[str | None, list[str]] = defaultdict(list)
    for record in all_records(services.catalog) if book.rules else ():
        for origin in (record.live.digest if record.live else None, source_of(services, record.name)):
            names[origin].append(record.name)
    copies = {
        f" {name} is a copy of {closed}, and more people may see it."
        for origin, same in names.items()
        for name in (same if origin else ())
        if (closed := next((each for each in same if is_more_open(book.rules, name, each)), None))
    }
    return f"Rules: {len(book.rules):,}.{''.join(sorted(copies))}"


def _embedder(services: Services) -> str:
    embedder = search_embedder(services)
    state = load_state(services.catalog)
    building = f" An index for {state.building} is being built." if state and state.building else ""
    return f"{embedder.name} gives vectors of size {len(embedder.embed_query('doctor'))}.{building}"


def _answer_model(services: Services) -> str:
    name = services.settings.model
    if name == EXTRACTIVE:
        return "extractive: answers are quotations."
    return probe_language_model(services, name)


def _judge(services: Services) -> str:
    name = services.settings.judge_model
    if not names_a_model(name or services.settings.model):
        return "Off: claims are checked by their words and figures alone."
    return probe_language_model(services, name) if name else "The answer model judges too."


def _reranker(services: Services) -> str:
    if services.reranker is None:
        return "Off."
    services.reranker.rerank("doctor", ["A doctor checks things."])
    return f"{services.settings.rerank_model} replies."


def _cross_encoder(services: Services) -> str:
    if services.settings.model != EXTRACTIVE:
        return "Not needed: a language model answers."
    if not (cross_encoder := services.cross_encoder()):
        return "Off: quotes are chosen by their words alone."
    cross_encoder.rerank("doctor", ["A doctor checks things."])
    return f"{services.settings.cross_encoder} reads the passages."


def _round_trip(library: Library) -> str:
    with TemporaryDirectory() as folder:
        path = Path(folder, f"pincite-doctor-{uuid4().hex[:8]}.pdf")
        _write_pdf(path, "The lighthouse at Karn Point is 41 metres tall.")
        try:
            answer = library.ask("How tall is the lighthouse at Karn Point?", [path])
        finally:
            with suppress(NotFoundError):
                library.remove(path.name)
    if not any(citation.page_number == 1 for citation in answer.citations):
        raise ModelError(f"The test document went in, but {answer.model} did not cite it: try another model.")
    return "A test PDF was added, cited and removed."


def _write_pdf(path: Path, sentence: str) -> None:
    from pypdf import PdfWriter
    from pypdf.generic import ContentStream, DictionaryObject, NameObject

    def dictionary(**entries: object) -> DictionaryObject:
        return DictionaryObject({NameObject(f"/{name}"): value for name, value in entries.items()})

    writer = PdfWriter()
    page = writer.add_blank_page(595, 842)
    font = dictionary(
        Type=NameObject("/Font"), Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica")
    )
    page[NameObject("/Resources")] = dictionary(Font=dictionary(F1=font))
    content = ContentStream(None, writer)
    content.set_data(f"BT /F1 12 Tf 72 600 Td ({sentence}) Tj ET".encode())
    page.replace_contents(content)
    writer.write(path)
