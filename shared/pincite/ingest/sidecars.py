"""The options and metadata that a user's sidecars give."""

from contextlib import suppress
from typing import Any

from pydantic import JsonValue, TypeAdapter, ValidationError

from pincite.errors import DocumentError
from pincite.ingest.names import ATTRIBUTES_SUFFIX, OPTIONS_SUFFIX
from pincite.models.documents import DocumentOptions
from pincite.models.metadata import within_limits
from pincite.models.problems import first_problem
from pincite.models.typed import METADATA
from pincite.ports.stores import Files, content_of
from pincite.text.decoding import decode_text

Flat = dict[str, JsonValue]
_OBJECT = TypeAdapter(dict[str, Any])
_TYPED_VALUES = {
    "STRING": "stringValue",
    "NUMBER": "numberValue",
    "BOOLEAN": "booleanValue",
    "STRING_LIST": "stringListValue",
}


def read_sidecars(uploads: Files, name: str) -> Flat:
    """Raises DocumentError for one that cannot be read."""
    said: Flat = {}
    for suffix, parse in PARSERS.items():
        if (content := content_of(uploads, name + suffix)) is not None:
            try:
                said |= flattened(parse(name + suffix, content))
            except DocumentError as error:
                raise DocumentError(f"{error} Replace that file, or remove it.") from error
    return said


def flattened(options: DocumentOptions) -> Flat:
    """The options that were given, with each metadata key at the top level: `metadata.year`."""
    given = options.model_dump(mode="json", exclude_unset=True, exclude={"source"})
    metadata = given.pop("metadata", {})
    return given | {METADATA + key: value for key, value in metadata.items()}


def parse_options(filename: str, content: bytes) -> DocumentOptions:
    try:
        return DocumentOptions.model_validate_json(decode_text(content))
    except ValidationError as error:
        raise _wrong(filename, error) from error


def _parse_attributes(filename: str, content: bytes) -> DocumentOptions:
    """Bedrock Knowledge Bases' sidecar, or plain keys and values."""
    try:
        whole = _OBJECT.validate_json(decode_text(content))
        attributes = _OBJECT.validate_python(whole.get("metadataAttributes", whole))
        return DocumentOptions(
            metadata=within_limits({key: _plain(each) for key, each in attributes.items()})
        )
    except ValidationError as error:
        raise _wrong(filename, error) from error
    except ValueError as error:
        raise DocumentError(f"{filename} is wrong: {error}.") from error


PARSERS = {ATTRIBUTES_SUFFIX: _parse_attributes, OPTIONS_SUFFIX: parse_options}
"""Where both sidecars give a key, the later one here wins."""


def _plain(attribute: object) -> object:
    """A value stands alone, or as {"value": {"type": "NUMBER", "numberValue": 7}}."""
    with suppress(KeyError, TypeError):
        typed: Any = attribute
        return typed["value"][_TYPED_VALUES[typed["value"]["type"]]]
    return attribute


def _wrong(filename: str, error: ValidationError) -> DocumentError:
    place, problem = first_problem(error)
    return DocumentError(f"{filename} is wrong{place and f' at {place}'}: {problem}.")
