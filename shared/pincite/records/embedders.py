"""Which embedder's index answers searches, and which one is being built to replace it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from pincite.errors import ConfigurationError, EmbedderMismatchError, InvalidRequestError
from pincite.ports.models import Embedder
from pincite.ports.services import Services
from pincite.ports.stores import Catalog, Item

_PARTITION, _KEY = "tenant", "embedders"


@dataclass(frozen=True)
class EmbedderState:
    active: str
    building: str | None = None
    revision: int = 0

    @property
    def target(self) -> str:
        return self.building or self.active


def load_state(catalog: Catalog) -> EmbedderState | None:
    item = catalog.get(_PARTITION, _KEY)
    return EmbedderState(item.value["active"], item.value["building"], item.revision) if item else None


def swap_state(catalog: Catalog, state: EmbedderState) -> bool:
    value = {"active": state.active, "building": state.building}
    return catalog.swap(Item(_PARTITION, _KEY, value, state.revision))


def configured_name(services: Services) -> str | None:
    wanted = services.settings.embedder
    return services.embedder(wanted).name if wanted else None


def initial_name(services: Services) -> str:
    return configured_name(services) or services.embedder(services.default_embedder).name


def require_match(services: Services, state: EmbedderState) -> None:
    wanted = configured_name(services)
    if wanted and wanted not in (state.active, state.building):
        raise EmbedderMismatchError(
            f"The index was built with {state.active} but the embedder is set to {wanted}: "
            "run `pincite reprocess` to re-index, or change the setting back."
        )


def search_embedder(services: Services) -> Embedder:
    """The embedder whose index a request searches. Refuses a setting that no index was built for."""
    state = load_state(services.catalog)
    if state is None:
        return services.embedder(initial_name(services))
    require_match(services, state)
    return services.embedder(state.active)


@contextmanager
def chosen_embedder(embedder: str | None) -> Iterator[None]:
    """If the caller named an embedder that cannot be used, the call is wrong, not the installation."""
    try:
        yield
    except ConfigurationError as error:
        if embedder and type(error) is ConfigurationError:
            raise InvalidRequestError(str(error)) from error
        raise
