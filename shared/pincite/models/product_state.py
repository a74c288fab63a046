"""What a document's record says of its products. The lists and links themselves are items of their own."""

from pydantic import BaseModel, ConfigDict, Field


class GivenList(BaseModel):
    number: int
    count: int
    from_sidecar: bool


class Sidecar(BaseModel):
    """The list beside the upload, as it was last seen."""

    token: str
    digest: str
    problem: str | None = None
    """Why it was refused. It is tried again on any version after `version`."""
    version: int = 0


class LinkSet(BaseModel):
    """A product list with its links to one version. Its items are written before the record names it."""

    number: int
    version: int
    given: int | None
    """The given list's number, or None for discovered products."""
    count: int
    warning: str | None = None


class ProductState(BaseModel):
    model_config = ConfigDict(serialize_by_alias=True)  # `link_sets` is stored under its alias

    counter: int = 0
    """The highest number given to a list or a link set. None is used twice."""
    writing: dict[int, float] = {}
    """When each number that is still being written was claimed."""
    given: GivenList | None = None
    sidecar: Sidecar | None = None
    discover: bool = False
    link_sets: list[LinkSet] = Field([], alias="editions")

    @property
    def numbers(self) -> set[int]:
        """Items under any other number will never be read again."""
        given = [self.given.number] if self.given else []
        return {*self.writing, *given, *(link_set.number for link_set in self.link_sets)}

    def link_set(self, version: int) -> LinkSet | None:
        return next((link_set for link_set in self.link_sets if link_set.version == version), None)

    def forgotten(self) -> "ProductState":
        """The state of a removed document."""
        return ProductState(counter=self.counter)
