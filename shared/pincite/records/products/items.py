"""Product lists and links as catalog items. docs/aws-services.md lists the keys."""

import base64
import gzip
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from pydantic import TypeAdapter

from pincite.errors import UnavailableError
from pincite.ports.stores import Catalog, Item
from pincite.products.links import LinkRun
from pincite.products.rows import PlacedProduct, ProductRow

_LINK_SETS = "catalogues"
_PRODUCTS_PER_BLOCK = 100
_CHUNKS_PER_BLOCK = 256
_PIECE_CHARACTERS = 300_000
_DIGITS = 10
T = TypeVar("T")


class Names(NamedTuple):
    id: str
    names: list[str]
    """The name, then the aliases."""


_ROWS = TypeAdapter(list[ProductRow])
_NAMES = TypeAdapter(list[Names])
_PRODUCTS = TypeAdapter(list[PlacedProduct])
_PRODUCT_LINKS = TypeAdapter(list[list[LinkRun]])
_CHUNK_LINKS = TypeAdapter(list[tuple[int, LinkRun]])


class SupersededError(UnavailableError):
    """The items were deleted while they were being read, because others have taken their place."""

    def __init__(self) -> None:
        super().__init__("The product list is being changed: try again.")


@dataclass(frozen=True)
class ProductItems:
    """The items of one list or link set. They never change, so a read is whole or raises SupersededError.

    A product is identified here by its position in the link set.
    """

    catalog: Catalog
    document_id: str
    number: int

    def save_rows(self, rows: list[ProductRow]) -> None:
        self.catalog.put_many(self._pieces("list", _ROWS, rows))

    def rows(self) -> list[ProductRow]:
        return self._load(["list"], _ROWS)[0]

    def save_link_set(
        self, products: list[PlacedProduct], links: list[list[LinkRun]], chunk_count: int
    ) -> None:
        self.catalog.put_many(self._link_set_items(products, links, chunk_count))
        if products:
            self.catalog.put_many([Item(_LINK_SETS, self._link_set_key, {"products": len(products)})])

    def names(self) -> list[Names]:
        return self._load(["names"], _NAMES)[0]

    def products(self, places: Sequence[int]) -> list[PlacedProduct]:
        return self._pick("products", _PRODUCTS, places)

    def links_of_products(self, places: Sequence[int]) -> list[list[LinkRun]]:
        return self._pick("product-links", _PRODUCT_LINKS, places)

    def links_of_chunk(self, index: int) -> dict[int, LinkRun]:
        (block,) = self._load([f"chunk-links#{index // _CHUNKS_PER_BLOCK}"], _CHUNK_LINKS)
        return {
            place: run._replace(first=index, stop=index + 1)
            for place, run in block
            if run.first <= index < run.stop
        }

    def delete(self) -> None:
        self.catalog.delete_many(_LINK_SETS, [self._link_set_key])
        partition = _partition(self.document_id)
        while items := self.catalog.query(partition, self._key(""), limit=200):
            self.catalog.delete_many(partition, [item.key for item in items])

    @property
    def _link_set_key(self) -> str:
        return f"{self.document_id}#{self.number:0{_DIGITS}}"

    def _key(self, name: str) -> str:
        return f"{self.number:0{_DIGITS}}#{name}"

    def _link_set_items(
        self, products: list[PlacedProduct], links: list[list[LinkRun]], chunk_count: int
    ) -> Iterator[Item]:
        yield from self._pieces("names", _NAMES, [Names(product.id, product.names) for product in products])
        for block, start in enumerate(range(0, len(products), _PRODUCTS_PER_BLOCK)):
            stop = start + _PRODUCTS_PER_BLOCK
            yield from self._pieces(f"products#{block}", _PRODUCTS, products[start:stop])
            yield from self._pieces(f"product-links#{block}", _PRODUCT_LINKS, links[start:stop])
        by_chunk = defaultdict(list)
        for place, runs in enumerate(links):
            for run in runs:
                for block in range(run.first // _CHUNKS_PER_BLOCK, (run.stop - 1) // _CHUNKS_PER_BLOCK + 1):
                    by_chunk[block].append((place, run))
        for block, _ in enumerate(range(0, chunk_count, _CHUNKS_PER_BLOCK)):
            yield from self._pieces(f"chunk-links#{block}", _CHUNK_LINKS, by_chunk[block])

    def _pieces(self, name: str, shape: TypeAdapter[T], value: T) -> Iterator[Item]:
        data = base64.b64encode(gzip.compress(shape.dump_json(value), compresslevel=3, mtime=0)).decode()
        starts = range(0, len(data), _PIECE_CHARACTERS)
        for piece, start in enumerate(starts):
            fields = {"pieces": len(starts), "data": data[start : start + _PIECE_CHARACTERS]}
            yield Item(_partition(self.document_id), self._key(f"{name}#{piece}"), fields)

    def _pick(self, kind: str, shape: TypeAdapter[list[T]], places: Sequence[int]) -> list[T]:
        numbers = sorted({place // _PRODUCTS_PER_BLOCK for place in places})
        blocks = dict(zip(numbers, self._load([f"{kind}#{n}" for n in numbers], shape), strict=True))
        return [blocks[place // _PRODUCTS_PER_BLOCK][place % _PRODUCTS_PER_BLOCK] for place in places]

    def _load(self, names: Sequence[str], shape: TypeAdapter[T]) -> list[T]:
        values = []
        for name, first in zip(names, self._get(f"{name}#0" for name in names), strict=True):
            rest = self._get(f"{name}#{piece}" for piece in range(1, first.value["pieces"]))
            data = "".join(item.value["data"] for item in (first, *rest))
            values.append(shape.validate_json(gzip.decompress(base64.b64decode(data))))
        return values

    def _get(self, names: Iterable[str]) -> list[Item]:
        keys = [self._key(name) for name in names]
        items = self.catalog.get_many(_partition(self.document_id), keys) if keys else []
        if len(items) < len(keys):
            raise SupersededError
        by_key = {item.key: item for item in items}
        return [by_key[key] for key in keys]


def listed_link_sets(catalog: Catalog, document_id: str | None = None) -> list[ProductItems]:
    """Every stored link set that has products, in document order. The record says which are in force."""
    keys = (
        item.key.split("#") for item in catalog.query(_LINK_SETS, f"{document_id}#" if document_id else "")
    )
    return [ProductItems(catalog, id, int(number)) for id, number in keys]


def stored_numbers(catalog: Catalog, document_id: str) -> set[int]:
    """Every number under which the document has items. It takes one read for each number."""
    numbers = {link_set.number for link_set in listed_link_sets(catalog, document_id)}
    after = None
    while items := catalog.query(_partition(document_id), after=after, limit=1):
        digits = items[0].key[:_DIGITS]
        numbers.add(int(digits))
        after = f"{digits}$"  # "$" follows "#"
    return numbers


def _partition(document_id: str) -> str:
    return f"products#{document_id}"
