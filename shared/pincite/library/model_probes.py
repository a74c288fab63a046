"""One small, real call to each model that the settings name. Each returns a sentence, or raises."""

from collections.abc import Callable
from contextlib import closing
from typing import TYPE_CHECKING

from pincite.errors import DocumentError, ModelError
from pincite.ports.models import Message, Prompt
from pincite.ports.services import Services
from pincite.ports.vision import MEND_AND_REPROCESS
from pincite.records.embedders import load_state
from pincite.settings.chat import names_a_model

if TYPE_CHECKING:
    from PIL.Image import Image

_PROBE_SECONDS = 30


def probe_language_model(services: Services, name: str) -> str:
    prompt = Prompt("Reply with one word.", [Message("user", "Say ready.")], 1000, _PROBE_SECONDS)
    with closing(services.language_model(name).stream(prompt)) as reply:
        next(reply)  # the stream has opened, and may yet bring only an error
        if not isinstance(next(reply, None), str):  # an empty string, which stands for reasoning, is enough
            raise ModelError(f"{name} replied with no text.")
    return f"{name} replies."


def probe_ocr(services: Services) -> str:
    if services.ocr is None:
        return "Off: scanned pages are listed as unread."
    _show_page(services.ocr.recognize)
    return f"{services.ocr.name} replies."


def probe_layout(services: Services) -> str:
    if services.layout is None:
        return "geometry: regions are found by fonts and positions."
    _show_page(services.layout.detect)
    return f"{services.layout.name} replies."


def _probe_planner(services: Services) -> str:
    name = services.settings.rewrite_model
    if not names_a_model(name or services.settings.model):
        return "Off: questions are searched as written."
    return probe_language_model(services, name) if name else "The answer model plans too."


def _probe_others(services: Services) -> str:
    """Tries the other models that a request may choose, and the embedder whose index is being built."""
    settings, state = services.settings, load_state(services.catalog)
    named = {settings.model, settings.rewrite_model, settings.judge_model}
    replies = [
        probe_language_model(services, name) for name in settings.granted_models or () if name not in named
    ]
    if state and state.building:
        services.embedder(state.building).embed_query("doctor")
        replies.append(f"{state.building} replies.")
    return " ".join(replies) or "None."


def _show_page(model: Callable[["Image"], object]) -> None:
    from PIL import Image, ImageDraw

    page = Image.new("RGB", (600, 200), "white")
    ImageDraw.Draw(page).text((40, 70), "The doctor is in.", "black", font_size=48)
    try:
        model(page)
    except DocumentError as error:
        raise ModelError(str(error).removesuffix(f" {MEND_AND_REPROCESS}")) from error


MODEL_PROBES: dict[str, Callable[[Services], str]] = {
    "planner": _probe_planner,
    "other models": _probe_others,
    "ocr": probe_ocr,
    "layout": probe_layout,
}
