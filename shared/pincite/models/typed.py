"""The options and metadata that a user typed in a command or on the page, kept apart from sidecars."""

from collections.abc import Mapping

from pydantic import BaseModel, JsonValue

TYPED_SUFFIX = ".pincite-typed.json"
"""The suffix of the one sidecar that only Pincite writes."""
METADATA = "metadata."
"""Options are kept flat, as `strategy` and `metadata.year`, so that each changes by itself."""
OF_ONE_FILE = ("parts", "regions")
"""The options that describe one file's pages, and not the versions after it."""


class TypedValue(BaseModel):
    value: JsonValue
    instead_of: JsonValue = None
    """What the sidecars said when it was typed."""


class Typed(BaseModel):
    values: dict[str, TypedValue] = {}
    source: str | None = None
    """Where `add` found the file."""
    sha256: str | None = None
    """That file's digest, by which it is recognised if it is pruned and then added from elsewhere."""
    sidecars: list[str] = []
    """The suffixes of the sidecars that `add` brought with the file."""

    def standing(self, sidecars: Mapping[str, JsonValue]) -> "Typed":
        """The values still in force. One lapses when the sidecar's value that it replaced is edited."""
        values = {
            key: typed
            for key, typed in self.values.items()
            if typed.instead_of is None or sidecars.get(key) in (None, typed.instead_of)
        }
        return self.model_copy(update={"values": values})

    def over(self, sidecars: Mapping[str, JsonValue]) -> dict[str, JsonValue]:
        return {**sidecars, **{key: typed.value for key, typed in self.standing(sidecars).values.items()}}

    def set(self, changes: Mapping[str, JsonValue], sidecars: Mapping[str, JsonValue]) -> None:
        for key, value in changes.items():
            self.values[key] = TypedValue(value=value, instead_of=sidecars.get(key))
            if value is None and sidecars.get(key) is None:
                del self.values[key]

    def for_any_file(self) -> "Typed":
        values = {key: typed for key, typed in self.values.items() if key not in OF_ONE_FILE}
        return self.model_copy(update={"values": values})
