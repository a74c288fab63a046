"""`pincite products ...`"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pincite.cli.common import DocumentArgument, JsonFlag, complain, console, emit, open_library, printable
from pincite.locations.page_ranges import format_page_ranges

if TYPE_CHECKING:
    from pincite.models.products import Link, LinkedProduct, Product

app = typer.Typer(help="A catalogue's products, and the chunks linked to them.", no_args_is_help=True)

DocumentOption = Annotated[
    str | None, typer.Option("--document", "-d", metavar="DOC", help="Only this document's products.")
]


@app.command("list")
def list_products(document: DocumentOption = None, as_json: JsonFlag = False) -> None:
    """List the products of every document, or of one."""
    with open_library() as library:
        products = library.products.list(document)
        ids = set() if as_json else {product.document_id for product in products}
        names = {id: library.show(id).name for id in ids}
    if not products:
        complain("No products are listed: see `pincite products set` and `pincite products discover`.")
    emit(products, as_json, lambda found: _show_table(found, names))


@app.command("show")
def show(
    name: Annotated[str, typer.Argument(metavar="NAME", help="A product's name, alias or id.")],
    document: DocumentOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Show a product and its chunks, best first."""
    with open_library() as library:
        product = library.products.show(name, document)
        emit(product, as_json, lambda found: _show_links(found, library.show(found.document_id).name))


@app.command("of")
def of_chunk(
    chunk_id: Annotated[str, typer.Argument(metavar="CHUNK_ID", help="As `chunks` or `search` gives it.")],
    as_json: JsonFlag = False,
) -> None:
    """Show a chunk's products, best first."""
    with open_library() as library:
        products = library.products.of_chunk(chunk_id)
    if not products:
        complain("No product is linked to that chunk.")
    emit(
        products,
        as_json,
        lambda found: _print(("Product", "Score", "Why"), [_link_row(p.name, p.links[0]) for p in found]),
    )


@app.command("set")
def set_products(
    document: DocumentArgument,
    file: Annotated[Path, typer.Argument(help="CSV or JSON: name, pages or printed_pages, aliases, id.")],
    as_json: JsonFlag = False,
) -> None:
    """Replace a document's product list, and link it."""
    with open_library() as library:
        products = library.products.set(document, file)
    if not products:
        complain("The document now has no products.")
    emit(products, as_json, _show_table)


@app.command("discover")
def discover(document: DocumentArgument, as_json: JsonFlag = False) -> None:
    """Find a document's products from its bookmarks, contents and headings."""
    with open_library() as library:
        products = library.products.discover(document)
        for warning in library.show(document).warnings:
            complain(warning)
    if not products:
        complain("No products were found: give a list with `pincite products set`.")
    elif products[0].origin == "given":
        complain("The given list stays. To discover instead, first set a list with no rows.")
    emit(products, as_json, _show_table)


def _show_table(products: Sequence["Product"], document_names: dict[str, str] | None = None) -> None:
    headers = ["Product", "Pages", "Origin", *(["Document"] if document_names else [])]
    rows = [
        [
            product.name,
            format_page_ranges(product.pages),
            _origin(product),
            *([document_names[product.document_id]] if document_names else []),
        ]
        for product in products
    ]
    _print(headers, rows)


def _show_links(product: "LinkedProduct", document_name: str) -> None:
    fields = {
        "Product": product.name,
        "Id": product.id,
        "Aliases": ", ".join(product.aliases),
        "Document": document_name,
        "Pages": format_page_ranges(product.pages),
        "Origin": _origin(product),
    }
    typer.echo(printable("".join(f"{name:<10}{value}\n" for name, value in fields.items() if value)))
    rows = [[str(link.page_number or "-"), *_link_row(link.chunk_id, link)] for link in product.links]
    _print(("Page", "Chunk", "Score", "Why"), rows)


def _origin(product: "Product") -> str:
    return f"{product.origin}, needs review" if product.needs_review else product.origin


def _link_row(subject: str, link: "Link") -> list[str]:
    reasons = [f"page proximity {link.page_proximity:g}"] if link.page_proximity else []
    reasons += ["mentioned"] if link.mentioned else []
    return [subject, f"{link.relevance_score:g}", ", ".join(reasons)]


def _print(headers: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    from rich.table import Column, Table

    table = Table(*(Column(header, overflow="fold") for header in headers), box=None, pad_edge=False)
    for row in rows:
        table.add_row(*map(printable, row))
    if rows:
        console().print(table)
