import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from pincite.adapters.aws.dynamodb_catalog import DynamoDbCatalog
from pincite.adapters.embedded.catalog import SqliteCatalog
from pincite.ports.stores import Item


@pytest.fixture(params=["sqlite", pytest.param("dynamodb", marks=pytest.mark.slow)])
def catalog(request, tmp_path):
    if request.param == "sqlite":
        return SqliteCatalog(tmp_path / "catalog.sqlite")
    return DynamoDbCatalog(request.getfixturevalue("aws_stores"))


def put(catalog, *names, partition="p", **fields):
    catalog.put_many(Item(partition, name, {"name": name}, **fields) for name in names)


def keys(items):
    return [item.key for item in items]


def test_any_json_comes_back_unchanged(catalog):
    value = {"float": 0.1, "whole": 2.0, "big": 10**40, "": [None, True, "", {}], "text": "東京\0😀\ud800"}
    item = Item("p", "k", value, revision=3, expires_at=time.time() + 99.25)
    catalog.put_many([item])

    assert catalog.get("p", "k") == item
    assert repr(catalog.get("p", "k").value) == repr(value)


@pytest.mark.parametrize("key", ["other", "K", "", "k" * 3000], ids=["other", "case", "empty", "long"])
def test_an_unknown_key_is_absent_whatever_it_looks_like(catalog, key):
    put(catalog, "k")

    assert catalog.get("p", key) is None
    assert catalog.get(key, "k") is None
    assert catalog.query(key) == []
    assert keys(catalog.get_many("p", [key, "k"])) == ["k"]
    catalog.delete_many("p", [key])
    assert keys(catalog.query("p")) == ["k"]


def test_batches_may_be_empty_or_long_and_may_repeat_a_key(catalog):
    names = [f"{number:04}" for number in range(260)]
    put(catalog)
    put(catalog, *names)
    catalog.put_many([Item("p", "0000", {"n": 1}), Item("q", "0000", {"n": 2}), Item("p", "0000", {"n": 3})])

    assert catalog.get("p", "0000").value == {"n": 3}
    assert catalog.get_many("p", []) == []
    assert sorted(keys(catalog.get_many("p", iter(["0001", "gone", *names, *names])))) == names
    catalog.delete_many("p", iter(["0000", "gone", *names]))
    assert (catalog.query("p"), keys(catalog.query("q"))) == ([], ["0000"])


def test_a_query_is_in_utf8_order(catalog):
    names = ["10", "9", "Z", "a", "é", "\uffee", "😀"]
    put(catalog, *reversed(names))

    assert keys(catalog.query("p")) == names


@pytest.mark.parametrize(
    ("prefix", "after", "limit", "expected"),
    [
        ("b#", None, None, ["b#1", "b#2", "b#😀"]),
        ("b#", "b#1", 1, ["b#2"]),
        ("b#", "b#15", None, ["b#2", "b#😀"]),
        ("b#", "a", 2, ["b#1", "b#2"]),
        ("b#", "c", None, []),
        ("b#1", "b#1", None, []),
        ("b_", None, None, ["b_"]),
        ("B", None, None, []),
        ("", "b#😀", None, ["b_", "c"]),
        ("", "", 1, ["a"]),
        pytest.param("", "b" * 3000, None, ["c"], id="long cursor"),
    ],
)
def test_a_query_takes_a_literal_prefix_a_cursor_and_a_limit(catalog, prefix, after, limit, expected):
    put(catalog, "a", "b#1", "b#2", "b#😀", "b_", "c")
    put(catalog, "b#3", partition="pp")

    assert keys(catalog.query("p", prefix, after=after, limit=limit)) == expected


def test_items_of_the_largest_size_are_all_read(catalog):
    items = [Item("p", str(number), {"text": "東" * 116_000}) for number in range(5)]
    catalog.put_many(items)

    assert catalog.query("p") == items


def test_a_swap_needs_the_stored_revision(catalog):
    assert not catalog.swap(Item("p", "k", {"n": 0}, revision=1))
    assert catalog.swap(Item("p", "k", {"n": 1}))
    assert not catalog.swap(Item("p", "k", {"n": 1}))
    assert not catalog.swap(Item("p", "k", {"n": 2}, revision=2))
    assert catalog.swap(Item("p", "k", {"n": 3}, revision=1))
    assert catalog.get("p", "k") == Item("p", "k", {"n": 3}, revision=2)


def test_an_item_that_was_put_can_be_swapped(catalog):
    put(catalog, "k", expires_at=time.time() + 99)

    assert catalog.swap(replace(catalog.get("p", "k"), expires_at=None))
    assert catalog.get("p", "k").expires_at is None


def test_racing_swaps_lose_no_update(catalog):
    catalog.swap(Item("p", "k", {"n": 0}))

    def increment(_):
        while not catalog.swap(replace(item := catalog.get("p", "k"), value={"n": item.value["n"] + 1})):
            pass

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(increment, range(20)))
    assert catalog.get("p", "k").value == {"n": 20}


def test_an_expired_item_is_never_returned_and_does_not_use_up_a_limit(catalog):
    put(catalog, "a", "b", "c", expires_at=time.time() - 1)
    put(catalog, "d", "e", "f", expires_at=time.time() + 99)

    assert catalog.get("p", "a") is None
    assert keys(catalog.get_many("p", ["a", "d"])) == ["d"]
    assert keys(catalog.query("p", limit=2)) == ["d", "e"]


def test_a_swap_takes_an_expired_item_for_none(catalog):
    assert catalog.swap(Item("p", "k", {"n": 1}, expires_at=time.time() - 1))

    assert not catalog.swap(Item("p", "k", {"n": 2}, revision=1))
    assert catalog.swap(Item("p", "k", {"n": 3}))
    assert catalog.get("p", "k") == Item("p", "k", {"n": 3}, revision=1)


def test_racing_additions_to_a_set_count_once_and_one_of_them_sees_it_whole(catalog):
    with ThreadPoolExecutor(4) as pool:
        seen = list(pool.map(lambda member: catalog.add_to_set("p", "k", member), [0, 0, *range(12)]))

    assert set(range(12)) in seen
    assert catalog.get("p", "k").value == catalog.query("p")[0].value == {"members": list(range(12))}
    catalog.delete_many("p", ["k"])
    assert catalog.add_to_set("p", "k", 5) == {5}
