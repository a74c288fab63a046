"""A document's options and metadata: its sidecars' values, overridden by those that a user typed."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from pydantic import ValidationError

from pincite.errors import DocumentError, NotFoundError
from pincite.ingest.names import OPTIONS_SUFFIX, USERS_SUFFIXES
from pincite.ingest.sidecars import Flat, flattened, parse_options, read_sidecars
from pincite.models.documents import DocumentOptions, document_id
from pincite.models.metadata import Metadata, within_limits
from pincite.models.typed import METADATA, TYPED_SUFFIX, Typed, TypedValue
from pincite.ports.services import Services
from pincite.ports.stores import content_of
from pincite.records.documents import get_record
from pincite.records.rules import load_rulebook


class InForce(NamedTuple):
    options: DocumentOptions
    metadata: Metadata
    typed: Typed


def read_in_force(services: Services, name: str) -> InForce:
    """Raises DocumentError for a sidecar that cannot be read."""
    return in_force(name, read_sidecars(services.uploads, name), _read_typed(services, name)[0])


def in_force(name: str, sidecars: Flat, typed: Typed) -> InForce:
    flat = {key: value for key, value in typed.over(sidecars).items() if value is not None}
    metadata = {key.removeprefix(METADATA): flat.pop(key) for key in list(flat) if key.startswith(METADATA)}
    try:
        return InForce(DocumentOptions.model_validate(flat), within_limits(metadata), typed.for_any_file())
    except ValueError as error:
        raise DocumentError(f"The metadata of {name} is wrong: {error}.") from error


def change_typed(services: Services, name: str, change: Callable[[Typed], Typed]) -> None:
    """Applies `change` again if another writer got in between."""
    # Store the rules first: a file of ours among uploads without rules means that they were lost.
    load_rulebook(services)
    while True:
        typed, content = _read_typed(services, name)
        changed = change(typed).model_dump_json(exclude_defaults=True).encode()
        if changed == content or services.uploads.swap(name + TYPED_SUFFIX, content, changed):
            return


def forget_superseded(services: Services, name: str) -> None:
    """Deletes typed values whose sidecar was edited, so that undoing the edit does not bring them back."""
    with suppress(DocumentError):
        typed = _read_typed(services, name)[0]
        if typed.values and typed != typed.standing(read_sidecars(services.uploads, name)):
            change_typed(services, name, lambda now: now.standing(read_sidecars(services.uploads, name)))


def source_of(services: Services, name: str) -> str | None:
    """Where `add` found the file. A pruned document has one too."""
    return _read_typed(services, name)[0].source or _merged_sidecar(services, name).source


def split_merged_sidecar(services: Services, name: str, users: DocumentOptions | None = None) -> None:
    """Migrates a `NAME.pincite.json` that `add` or `update` wrote into, before it is replaced or deleted.

    Any value that the user's own sidecar, `users`, lacks is taken to have been typed.
    """
    if services.uploads.stat(name + TYPED_SUFFIX) and (
        _merged_sidecar(services, name).source is None or _read_typed(services, name)[0].source
    ):
        return
    merged, own = _merged_sidecar(services, name), flattened(users or DocumentOptions())

    def change(typed: Typed) -> Typed:
        said = flattened(merged).items()
        earlier = {key: TypedValue(value=v, instead_of=v) for key, v in said if key not in own}
        moved = {"source": merged.source, "sidecars": list(USERS_SUFFIXES)} if merged.source else {}
        return typed.model_copy(update={"values": earlier | typed.values, **moved})

    change_typed(services, name, change)


def _merged_sidecar(services: Services, name: str) -> DocumentOptions:
    """The options in a sidecar that an older release wrote, known by its `source` or its exact JSON."""
    with suppress(NotFoundError, DocumentError):
        options = parse_options(name, content := services.uploads.read(name + OPTIONS_SUFFIX))
        if options.source or content == options.model_dump_json(exclude_defaults=True).encode():
            return options
    return DocumentOptions()


def _read_typed(services: Services, name: str) -> tuple[Typed, bytes | None]:
    content = content_of(services.uploads, name + TYPED_SUFFIX)
    with suppress(ValidationError):
        return Typed.model_validate_json(content or b""), content
    record = get_record(services.catalog, document_id(name))
    return record.typed if record else Typed(), content
