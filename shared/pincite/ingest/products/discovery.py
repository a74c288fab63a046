"""Finding the products of a stored version, with the generative model's help if one is set."""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import takewhile

from pincite.answering.prompt_size import reply_tokens
from pincite.answering.waiting import whole_reply
from pincite.errors import PinciteError
from pincite.ports.models import Message, Prompt
from pincite.ports.services import Services
from pincite.products.discovery.choice import discover
from pincite.products.discovery.pages import PageView
from pincite.products.discovery.proposals import INSTRUCTIONS, confirmed_proposals, digests, with_proposals
from pincite.products.rows import ProductRow
from pincite.reading.file_formats import FORMATS
from pincite.records.version_files import VersionFiles
from pincite.settings.budget import budget_for
from pincite.settings.chat import EXTRACTIVE

_PARALLEL_REQUESTS = 4
_TOKENS_PER_PAGE = 60
"""Three or four products."""
_THINKING_SHARE = 0.4
_OUT_OF_TIME = "Its reply was cut short, or took longer than PINCITE_DISCOVERY_SECONDS."


def discover_rows(services: Services, document_id: str, version: int) -> tuple[list[ProductRow], str | None]:
    """The rows, and a warning if the search was not complete."""
    files, settings = VersionFiles(services.files, document_id, version), services.settings
    if FORMATS[files.map().kind_at(1)].reader:  # discovery looks at where words are printed
        return [], None
    printed = takewhile(lambda page: page.page_number and not page.is_slide, files.pages())
    pages = [PageView(number, page) for number, page in enumerate(printed, 1)]
    entries, warning = discover(files.map(), pages), None
    if settings.model != EXTRACTIVE and settings.discovery_seconds:
        messages = digests(pages, budget_for(settings, settings.model).prompt_tokens)
        replies, fault = _ask_model(services, messages)
        entries = with_proposals(
            entries, [entry for reply in replies for entry in confirmed_proposals(reply, pages)]
        )
        warning = fault and f"The model did not finish looking for products. {fault}"
    if len(entries) > settings.max_products:
        warning = f"Only the first {settings.max_products:,} of the products found are kept."
    kept = entries[: settings.max_products]
    return [ProductRow("A product", entry.name, pages=[(entry.first, entry.last)]) for entry in kept], warning


def _ask_model(services: Services, messages: Sequence[str]) -> tuple[list[str], str | None]:
    """The replies, whole or not, and the first fault. No fault here may fail the document."""
    deadline = time.monotonic() + services.settings.discovery_seconds
    faults: list[str] = []

    def ask(message: str) -> str:
        if (left := deadline - time.monotonic()) <= 0:
            faults.append(_OUT_OF_TIME)
            return ""
        pages = message.count("\n") + 1
        tokens = reply_tokens(services.settings, _TOKENS_PER_PAGE * pages, _THINKING_SHARE)
        prompt = Prompt(INSTRUCTIONS, [Message("user", message)], tokens, left)
        try:
            reply, finish = whole_reply(services.language_model(services.settings.model), prompt)
        except PinciteError as error:
            faults.append(str(error))
            return ""
        if not finish.complete:
            faults.append(_OUT_OF_TIME)
        return reply

    with ThreadPoolExecutor(_PARALLEL_REQUESTS) as pool:
        return list(pool.map(ask, messages)), next(iter(faults), None)
