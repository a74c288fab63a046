"""Metadata and the conditions on it, in a local home and through its URL."""

import json
from dataclasses import replace
from datetime import date

import pytest

from pincite import Pincite
from pincite.errors import DocumentError, InvalidRequestError
from pincite.models.metadata import assignments
from pincite.models.versions import RECORDS_PARTITION
from pincite.ports.stores import Item
from tests.library.test_protocol import either  # noqa: F401
from tests.support.pdfs import text_pdf

# ruff: noqa: F811
FILINGS = {
    "a.txt": {"year": 2021, "company": "Acme, Inc.", "filed": date(2022, 2, 1), "tags": ["audit"]},
    "b.txt": {"year": 2022, "company": "Zenith", "filed": "2023-03-09", "draft": True},
    "c.txt": {"year": "2023", "company": "Orbit ", "tags": ["audit", "tax"], "draft": False},
}


@pytest.fixture
def filings(either, write):
    for number, (name, metadata) in enumerate(FILINGS.items()):
        either.add(write(name, f"The revenue was {410 + number} euros."), metadata=metadata)
    return either


def test_a_condition_that_fails_only_within_a_folder_names_the_folder(library, write):
    library.add(write("docs/old/a.txt", "The rent was 4 euros.").parents[1], metadata={"year": 2023})
    library.add(write("b.txt", "The rent was 5 euros."), metadata={"year": 2024})

    answer = library.ask("What was the rent?", documents="old/", where="year=2024")

    assert answer.answer == "No document in old/ has year=2024."


def test_conditions_choose_what_is_listed_searched_asked_and_checked(filings):
    for where, names in {
        ("year>=2022",): "bc",
        ("year >= 2022", "year<2023"): "b",
        ("company=acme, inc.|Orbit",): "ac",
        ("draft!=true",): "ac",
        ("filed>2022",): "b",
        ("filed<=2022-02-01",): "a",
        ("tags=tax",): "c",
        ("year=2030",): "",
    }.items():
        assert "".join(each.name[0] for each in filings.list(where=where)) == names, where
        assert "".join(sorted(each.filename[0] for each in filings.search("revenue", where=where))) == names

    assert "411" in filings.ask("What was the revenue?", where="year=2022").answer
    assert filings.ask("What was the revenue?", where="year=2030").answer == "No document has year=2030."
    assert filings.search("revenue", documents=["a.txt"], where="year=2022") == []
    assert filings.check("The revenue was 410 euros.", where="year=2022").claims[0].support == "unsupported"


def test_a_wrong_condition_is_an_error_that_names_the_nearest_keys(filings):
    for where, complaint in {
        "yaer=2022": "no document has the key yaer: the nearest keys are year",
        "year 2022": "not a condition.*nearest keys are year",
        "year=>2022": "not a condition",
        "year>soon": "a range needs numbers",
        "company>=2022": "values such as",
    }.items():
        with pytest.raises(InvalidRequestError, match=f"(?i){complaint}"):
            filings.search("revenue", where=where)


def test_a_change_makes_no_version_and_lasts_across_versions(filings, write):
    changed = filings.update("b.txt", metadata={"year": 2024, "draft": None})
    assert (changed.version, filings.search("revenue", where="year=2024")[0].filename) == (1, "b.txt")

    (newer,) = filings.add(write("b.txt", "The revenue was 9 euros."), replace=True, strategy="fixed")

    assert (newer.version > 1, newer.metadata) == (
        True,
        {"year": 2024, "company": "Zenith", "filed": "2023-03-09"},
    )


@pytest.mark.parametrize("metadata", [{"a": {"b": 1}}, {"a=b": 1}, {"a": float("nan")}, {"a": "x" * 10_001}])
def test_what_is_past_the_limits_is_refused_and_nothing_is_lost(library, write, metadata):
    library.add(write("a.txt", "Ants."), metadata={"year": 2021})

    with pytest.raises(InvalidRequestError, match="metadata"):
        library.update("a.txt", metadata=metadata)
    assert library.show("a.txt").metadata == {"year": 2021}


def test_the_command_lines_values_are_typed():
    given = ["a=2023", "b=02134", 'c="7"', "d=true", 'e=["x", "y"]', "f=", "g=x=y", "h=[draft]"]

    assert list(assignments(given).values()) == [2023, "02134", "7", True, ["x", "y"], None, "x=y", "[draft]"]


def test_a_knowledge_bases_sidecar_is_read_and_ours_wins(either, write):
    typed = {"value": {"type": "STRING_LIST", "stringListValue": ["eu"]}, "includeForEmbedding": True}
    attributes = {"metadataAttributes": {"year": 2020, "regions": typed, "old": "yes"}}
    write("kb/a.txt.metadata.json", json.dumps(attributes))

    either.add(write("kb/a.txt", "Ants.").parent, metadata={"year": 2021})
    either.update("a.txt", metadata={"old": None})

    assert [each.metadata for each in either.list()] == [{"year": 2021, "regions": ["eu"]}]


def test_a_sidecar_that_comes_later_has_not_even_an_outdated_document_read_again(library, write):
    library.add(write("a.pdf", text_pdf("Ants.")))
    with Pincite(library.settings.home, workers=1, ocr="off", chunk_size=500) as later:
        later.services.uploads.write("a.pdf.metadata.json", b'{"metadataAttributes": {"year": 2020}}')
        later.sweep()

        assert [(d.version, d.outdated, d.metadata) for d in later.list()] == [(1, True, {"year": 2020})]


def test_the_planner_sees_the_metadata(library, write, server):
    with Pincite(library.settings.home, workers=1, ocr="off", openai_base_url=server.url) as planning:
        planning.add(write("a.txt", "Ants."), metadata={"company": "Zenith"})
        planning.search("ants", model="openai:fake")

    assert "company: Zenith" in json.dumps(server.planned)


@pytest.mark.parametrize("narrowing", [{"where": "odd=true"}, {"where": "n>=3"}, {"documents": "odd/"}])
def test_a_filter_applies_before_the_top_k_and_lists_no_records(library, monkeypatch, narrowing):
    monkeypatch.setattr("pincite.search.scope._PINNED_AT_ONCE", 5)
    for n in range(40):
        name = f"{'odd' if n % 2 else 'even'}/{n}.txt"
        library.upload(f"{name}.pincite.json", json.dumps({"metadata": {"n": n, "odd": n % 2 == 1}}).encode())
        library.upload(name, b"The ferry leaves at noon." if n in (0, 2) else b"A ferry, among other things.")
    library.sweep()
    library.sweep()
    catalog = type(library.services.catalog)(library.settings.home / "catalog.sqlite")
    partitions, query = [], catalog.query
    monkeypatch.setattr(
        catalog, "query", lambda name, *a, **k: partitions.append(name) or query(name, *a, **k)
    )

    answer = Pincite(services=replace(library.services, whole_catalog=catalog)).ask(
        "When does the ferry leave?", **narrowing
    )

    assert len(answer.sources) == 8
    assert not {"even/0.txt", "even/2.txt"} & {each.filename for each in answer.sources}
    assert RECORDS_PARTITION not in partitions
    catalog.close()


def test_the_sweep_mends_what_a_killed_writer_left_out_of_the_summaries(library, write):
    (document,) = library.add(write("a.txt", "Ants."), metadata={"year": 2021})
    item = library.services.catalog.get(RECORDS_PARTITION, document.id)
    library.services.catalog.swap(
        Item(RECORDS_PARTITION, item.key, item.value | {"metadata": {"year": 2022}}, item.revision)
    )
    assert library.search("ants", where="year=2021") == []

    library.sweep()

    assert len(library.search("ants", where="year=2022")) == 1


def test_a_value_stays_as_it_was_typed_and_a_repeated_key_makes_a_list(either, write):
    either.add(write("new.txt", "Ants."), metadata=assignments(["version=1.10", "tags=audit", "tags=2023"]))
    either.add(write("old.txt", "Bees."), metadata=assignments(["version=1.1", "price=9.5", "rate=1.0"]))

    assert [each.metadata for each in either.list()] == [
        {"version": "1.10", "tags": ["audit", "2023"]},
        {"version": 1.1, "price": 9.5, "rate": "1.0"},
    ]
    for where, name in {"version=1.10": "new.txt", "version=1.1": "old.txt", "price=9.50": "old.txt"}.items():
        assert [each.name for each in either.list(where=where)] == [name]


@pytest.mark.parametrize(
    "due", ["30/06/2023", "6/30/23", "30.06.2023", "2023/06/30", "2023-6-30", "2023-02-30", "June 30, 2023"]
)
def test_a_date_that_cannot_be_compared_is_refused_and_in_a_sidecar_is_said(library, write, due):
    kept = {"due": "2023-06-30T09:00", "version": "1.2.10", "part": "12-34-5678", "month": "May"}
    library.add(write("a.txt", "Ants."), metadata=kept)
    with pytest.raises(InvalidRequestError, match="year first"):
        library.update("a.txt", metadata={"due": due})

    write("b.txt.metadata.json", json.dumps({"due": due}))
    assert due in library.add(write("b.txt", "Bees."))[0].warnings[0]


@pytest.mark.parametrize(
    ("suffix", "key"), [(".pincite.json", "metadata"), (".metadata.json", "metadataAttributes")]
)
def test_a_sidecars_edits_and_removal_take_effect_and_what_was_typed_stays(either, write, suffix, key):
    def after_saying(**metadata):
        write(f"a.txt{suffix}", json.dumps({key: metadata}))
        return either.add(path)[0].metadata

    path = write("a.txt", "Ants.")
    after_saying(year=2020, kind="memo", draft=True)
    either.update("a.txt", metadata={"owner": "Ada", "year": 2021})

    assert after_saying(year=2020, kind="note") == {"year": 2021, "kind": "note", "owner": "Ada"}
    assert after_saying(year=2022, owner="Bo") == {"year": 2022, "owner": "Ada"}
    path.with_name(f"a.txt{suffix}").unlink()
    (document,) = either.add(path)
    assert (document.metadata, document.version) == ({"owner": "Ada"}, 1)


def test_an_uploaded_sidecar_wipes_nothing_and_outlasts_the_next_add(library, write):
    library.add(path := write("a.txt", "Ants."), metadata={"owner": "Ada"}, strategy="fixed")
    library.upload("a.txt.pincite.json", b'{"metadata": {"year": 2023}}')

    (document,) = library.add(path)

    assert (document.metadata, document.version) == ({"owner": "Ada", "year": 2023}, 1)


def test_what_was_typed_outlasts_a_mirror_that_deletes_pincites_own_files(library, write):
    library.add(write("a.txt", "Ants."), metadata={"owner": "Ada"})
    library.set_access({"a.txt": ["hr"]})
    library.services.uploads.delete(
        [each.key for each in library.services.uploads.list("") if each.key != "a.txt"]
    )
    library.sweep()

    assert library.update("a.txt", metadata={"year": 2023}).metadata == {"owner": "Ada", "year": 2023}
    assert library.seen_by(["readers"]).list() == []


def test_a_plain_sidecar_is_read_and_a_broken_one_can_be_removed(either, library, write):
    write("a.txt.metadata.json", '{"year": 2023}')
    assert either.add(write("a.txt", "Ants."))[0].metadata == {"year": 2023}
    either.upload("a.txt.metadata.json", b'{"year": 20')
    library.workers.drain()
    with pytest.raises(DocumentError, match="Replace that file, or remove it"):
        either.update("a.txt", metadata={"owner": "Ada"})

    (sidecar,) = either.show("a.txt").sidecars
    either.remove_sidecar(sidecar)
    library.workers.drain()

    changed = either.update("a.txt", metadata={"owner": "Ada"})
    assert (changed.metadata, changed.failure, changed.sidecars) == ({"owner": "Ada"}, None, [])


def test_a_sidecar_that_format_2_merged_keeps_what_was_typed(library, write):
    path, beside = write("a.txt", "Ants."), write("a.txt.pincite.json", '{"metadata": {"year": 2023}}')
    merged = {"metadata": {"year": 2023, "owner": "Ada"}, "source": str(path)}
    library.services.uploads.write("a.txt.pincite.json", json.dumps(merged).encode())
    library.services.uploads.write("a.txt", path)
    library.sweep()

    assert library.add(write("a.txt", "More ants."))[0].metadata == {"year": 2023, "owner": "Ada"}
    beside.unlink()
    assert library.add(path)[0].metadata == {"owner": "Ada"}
