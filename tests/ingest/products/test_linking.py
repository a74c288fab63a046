"""Lists and links through replacement, removal, repeated events, races and crashes."""

import base64
import random
from contextlib import suppress
from dataclasses import replace
from itertools import count

import pytest

from pincite import Pincite
from pincite.errors import ConflictError
from pincite.ingest.products.linking import relink, sweep_products
from pincite.models.access import ADMINISTRATOR
from pincite.models.documents import document_id
from pincite.models.jobs import IntakeJob, LinkJob
from pincite.records.documents import get_record
from pincite.records.products.items import stored_numbers
from tests.support.catalogues import ROWS, shop_pdf

ID = document_id("shop.pdf")
SIDECAR = "shop.pdf.products.csv"
OTHER = [{"name": "SOL", "pages": "4"}]


class Killed(BaseException):
    pass


class Interrupted:
    """A catalog that calls `happen` before its nth read or write of one item."""

    def __init__(self, catalog, nth, happen):
        self.catalog, self.left, self.happen = catalog, nth, happen

    def __getattr__(self, name):
        self.left -= 1
        if self.left == 0:
            self.happen()
        return getattr(self.catalog, name)

    def put_many(self, items):
        for item in items:
            self.__getattr__("put_many")([item])

    def delete_many(self, partition, keys):
        for key in keys:
            self.__getattr__("delete_many")(partition, [key])


def at_every_step(library, happen):
    """Libraries that are interrupted one step later each time, until one gets through untouched."""
    for nth in count(1):
        catalog = Interrupted(library.services.catalog, nth, happen)
        yield Pincite(services=replace(library.services, whole_catalog=catalog))
        if catalog.left > 0:
            return


def names(library):
    return [product.name for product in library.products.list()]


def drop(library, name, content):
    library.upload(name, content)
    library.workers.drain()


def sweep_later(library):
    services = replace(library.services, clock=lambda: library.services.clock() + 3600)
    if sweep_products(services, get_record(services.catalog, ID)):
        relink(services, ID)


def assert_nothing_stale(library):
    record = get_record(library.services.catalog, ID)
    state = record.products
    assert stored_numbers(library.services.catalog, ID) == state.numbers
    assert not state.writing
    assert [link_set.version for link_set in state.link_sets] == ([record.live.number] if state.given else [])


@pytest.mark.parametrize("list_first", [True, False])
def test_a_list_beside_the_file_may_arrive_before_or_after_it(library, list_first):
    uploads = [(SIDECAR, b"name,pages\nLUNA,1-2"), ("shop.pdf", shop_pdf())]
    for name, content in uploads if list_first else reversed(uploads):
        drop(library, name, content)
    assert [document.name for document in library.list()] == ["shop.pdf"]
    assert library.products.show("LUNA").links


def test_a_list_in_a_local_folder_is_taken_and_is_no_document(library, write):
    write("shop.pdf.products.json", '[{"name": "LUNA", "pages": "1-2"}]')
    assert len(library.add(write("shop.pdf", shop_pdf()).parent)) == 1
    assert names(library) == ["LUNA"]


def test_a_wrong_sidecar_warns_and_the_earlier_list_stays(shop):
    drop(shop, SIDECAR, b"name,pages\nLUNA,1-2")
    drop(shop, SIDECAR, b"name,pages\nSOL,1\nVEGA,12")
    (warning,) = shop.show("shop.pdf").warnings
    assert f"{SIDECAR} was not used. Row 3 (VEGA)" in warning
    assert names(shop) == ["LUNA"]

    drop(shop, "shop.pdf", shop_pdf(pages=12))  # the file that the list was written for
    assert (names(shop), shop.show("shop.pdf").warnings) == (["SOL", "VEGA"], [])


def test_two_sidecars_are_not_chosen_between(shop):
    drop(shop, SIDECAR, b"name,pages\nLUNA,1-2")
    drop(shop, "shop.pdf.products.json", b"[]")
    assert names(shop) == ["LUNA"]
    assert "remove one" in shop.show("shop.pdf").warnings[0]


def test_a_set_list_stays_until_the_sidecar_really_changes(shop):
    shop.upload(SIDECAR, b"name,pages\nLUNA,1-2")  # its event is still on its way
    shop.products.set("shop.pdf", OTHER)
    shop.workers.drain()
    drop(shop, SIDECAR, b"name,pages\nLUNA,1-2")
    drop(shop, "shop.pdf", shop_pdf(luna=3))
    assert names(shop) == ["SOL"]

    drop(shop, SIDECAR, b"name,pages\nLUNA,3-4")
    assert names(shop) == ["LUNA"]


@pytest.mark.parametrize(("set_since", "left"), [(False, []), (True, ["SOL"])])
def test_deleting_a_sidecar_takes_away_only_its_own_list(shop, set_since, left):
    drop(shop, SIDECAR, b"name,pages\nLUNA,1-2")
    if set_since:
        shop.products.set("shop.pdf", OTHER)
    shop.services.uploads.delete([SIDECAR])
    shop.services.queue.send([IntakeJob(name=SIDECAR)])
    shop.workers.drain()
    assert names(shop) == left
    assert_nothing_stale(shop)


def test_the_sweep_makes_up_for_a_lost_link_job(shop):
    from pincite.ingest.steps import run_job

    shop.services.uploads.write(SIDECAR, b"name,pages\nLUNA,1-2")
    assert run_job(shop.services, IntakeJob(name=SIDECAR)) == [LinkJob(document_id=ID)]
    shop.sweep()
    assert names(shop) == ["LUNA"]
    assert sweep_products(shop.services, get_record(shop.services.catalog, ID)) == []


def test_changing_the_list_needs_no_embedder_index_or_new_version(shop):
    bare = Pincite(services=replace(shop.services, embedder=None, index=None))
    bare.products.set("shop.pdf", ROWS)
    bare.products.set("shop.pdf", OTHER)
    assert (names(shop), shop.show("shop.pdf").version) == (["SOL"], 1)
    assert_nothing_stale(shop)


def test_a_replacement_is_relinked_and_names_that_left_their_pages_need_review(shop, write):
    def flagged():
        return [product.name for product in shop.products.list() if product.needs_review]

    shop.products.set("shop.pdf", [*ROWS, {"name": "Only in a logo", "pages": "5"}])
    shop.add(write("shop.pdf", shop_pdf(luna=3)))
    assert flagged() == ["LUNA"]
    assert "LUNA" in shop.show("shop.pdf").warnings[0]
    assert {link.chunk_id for link in shop.products.show("LUNA").links} <= {
        c.id for c in shop.chunks("shop.pdf")
    }
    assert_nothing_stale(shop)

    shop.add(write("shop.pdf", shop_pdf(luna=3, fjord=None, pages=7)))
    assert flagged() == ["LUNA", "FJORD"]
    assert shop.products.show("FJORD").pages == [7]
    shop.add(write("shop.pdf", shop_pdf()))
    assert flagged() == []


def test_a_removed_documents_list_does_not_come_back_with_it(shop, write):
    shop.products.set("shop.pdf", ROWS)
    shop.remove("shop.pdf")
    assert_nothing_stale(shop)
    shop.add(write("shop.pdf", shop_pdf()))
    assert names(shop) == []


def test_a_list_cannot_be_checked_before_the_document_is_ready(library):
    drop(library, "shop.pdf", b"not a PDF")
    with pytest.raises(ConflictError, match="not ready"):
        library.products.set("shop.pdf", ROWS)


def test_a_writer_killed_at_any_step_leaves_one_whole_list_and_no_orphan(shop):
    def kill():
        raise Killed

    for dying in at_every_step(shop, kill):
        shop.products.set("shop.pdf", ROWS)
        with suppress(Killed):
            dying.products.set("shop.pdf", OTHER)
        assert names(shop) in (["LUNA", "FJORD"], ["SOL"])
        assert shop.products.show(names(shop)[0]).links
        sweep_later(shop)
        assert_nothing_stale(shop)


@pytest.mark.parametrize(
    "rival", [sweep_later, lambda shop: shop.products.set("shop.pdf", ROWS)], ids=["sweep", "set"]
)
def test_a_writer_overtaken_at_any_step_leaves_one_whole_list_and_no_orphan(shop, rival):
    shop.products.set("shop.pdf", OTHER)
    for slow in at_every_step(shop, lambda: rival(shop)):
        slow.products.set("shop.pdf", OTHER)
        assert names(shop) in (["LUNA", "FJORD"], ["SOL"])
        assert shop.products.show(names(shop)[0]).links
        assert_nothing_stale(shop)


def test_a_reader_overtaken_at_any_step_sees_the_old_product_or_the_new(shop):
    def set_pages(pages):
        shop.products.set("shop.pdf", [{"name": "LUNA", "pages": pages}])
        return shop.products.show("LUNA")

    whole = [set_pages("8"), set_pages("1")]
    for reader in at_every_step(shop, lambda: set_pages("8")):
        assert reader.products.show("LUNA") in whole
        set_pages("1")


def check_a_list_larger_than_an_item(library):
    noise = random.Random(1)
    rows = [
        {"name": base64.b32encode(noise.randbytes(100)).decode(), "pages": 1 + n % 8} for n in range(3000)
    ]
    assert [product.name for product in library.products.set("shop.pdf", rows)] == [
        row["name"] for row in rows
    ]
    last = library.products.show(rows[-1]["name"])
    assert last.id in {product.id for product in library.products.of_chunk(last.links[0].chunk_id)}
    library.products.set("shop.pdf", OTHER)
    assert_nothing_stale(library)


def test_a_list_larger_than_an_item_is_stored_in_sqlite(shop):
    check_a_list_larger_than_an_item(shop)


@pytest.mark.slow
def test_a_list_larger_than_an_item_is_stored_in_dynamodb(shop, aws_stores):
    from pincite.wiring.aws import aws_services

    catalog = aws_services(aws_stores, ADMINISTRATOR).catalog
    catalog.put_many(shop.services.catalog.query("documents"))
    check_a_list_larger_than_an_item(Pincite(services=replace(shop.services, whole_catalog=catalog)))
