import threading
import time

import pytest

from pincite import Pincite, RemotePincite
from pincite.api.app import create_app
from pincite.errors import ConfigurationError, InvalidRequestError, NotFoundError
from tests.api.serving import served, variant
from tests.library.test_protocol import either  # noqa: F401
from tests.support.openai_server import Reply
from tests.support.pdfs import text_pdf

WEIGHT, FLOW = "How much does the pump weigh?", "What is the rated flow?"


@pytest.fixture
def pumps(write):
    files = {
        "north/a.pdf": text_pdf("Contents.", "The pump weighs 12 kg when it is dry."),
        "north/b.txt": "The pump weighs 30 kg.",
        "c.txt": "Lunch is served at noon.",
    }
    return [write(f"pumps/{name}", content) for name, content in files.items()][-1].parent


def values(tabulation):
    return {row.name: [cell.value for cell in row.cells] for row in tabulation.rows}


def test_each_document_in_scope_has_a_row_and_no_answer_is_empty(either, pumps):  # noqa: F811
    either.add(pumps)
    either.update("north/b.txt", metadata={"year": 2024})
    progress = []

    table = either.tabulate([WEIGHT], on_progress=lambda *counts: progress.append(counts))

    assert values(table) == {"c.txt": [None], "north/a.pdf": ["12 kg"], "north/b.txt": ["30 kg"]}
    assert table.rows[1].cells[0].answer.citations[0].reference == "north/a.pdf (page 2)"
    assert progress == [(done, 3) for done in range(4)]
    assert list(values(either.tabulate(WEIGHT, documents="north/", where="year=2024"))) == ["north/b.txt"]
    with pytest.raises(NotFoundError, match=r"d\.txt"):
        either.tabulate(WEIGHT, documents="d.txt")
    with pytest.raises(InvalidRequestError, match="empty"):
        either.tabulate([WEIGHT, " "])


def test_products_get_their_own_values_even_from_a_shared_table(library, write):
    library.add(write("own.pdf", text_pdf("The rated flow is 40 l/min.", "The rated flow is 75 l/min.")))
    library.products.set("own.pdf", [{"name": "Heron", "pages": "1"}, {"name": "Tern", "pages": "2"}])
    library.add(write("shared.csv", "Valve,Bore (mm),Rated flow (l/min)\nVX-1,20,15\nVX-2,25,22\n"))
    library.products.set("shared.csv", [{"name": "VX-1"}, {"name": "VX-2"}])

    assert values(library.tabulate(FLOW, by="product")) == {
        "Heron": ["40 l/min"],
        "Tern": ["75 l/min"],
        "VX-1": ["15 (l/min)"],
        "VX-2": ["22 (l/min)"],
    }


def test_through_a_url_it_has_the_callers_rights_and_leaves_no_conversations(library, pumps):
    library.add(pumps)
    library.set_access({"north/a.pdf": ["board"]})
    tenant = variant(library, users={"ada": {"token": "secret", "groups": ["readers"]}})

    with served(create_app(tenant)) as url, RemotePincite(url, token="secret") as remote:
        assert list(values(remote.tabulate(WEIGHT))) == ["c.txt", "north/b.txt"]
        assert remote._http.json("GET", "/conversations")["items"] == []


@pytest.fixture
def writing(tmp_path, server):
    settings = {"model": "openai:fake", "openai_base_url": server.url, "judge_model": "off"}
    with Pincite(tmp_path / "home", workers=1, ocr="off", **settings) as library:
        yield library


@pytest.mark.parametrize(
    ("reply", "value", "verdict"),
    [
        ("The pump weighs **30 kg** [1].", "30 kg", "Supported"),
        ("**Weight:** the **pump** weighs 30 kg [1].", "30 kg", "Not judged"),
        ("When **dry**, the pump weighs **30 kg** [1].", "30 kg", "Not judged"),
        ("The pump weighs 31 kg [1].", "31 kg", "Not supported"),
        ("NO_ANSWER It does not say.", None, "No answer"),
    ],
)
def test_a_written_answer_gives_its_short_value_and_its_verdict(
    writing, server, write, reply, value, verdict
):
    writing.add(write("b.txt", "The pump weighs 30 kg."))
    server.say(reply)

    (cell,) = writing.tabulate(WEIGHT).rows[0].cells

    assert (cell.value, cell.verdict) == (value, verdict)
    assert "one cell of a table" in server.requests[0]["messages"][0]["content"]


def test_calls_are_bounded_and_a_failed_cell_or_document_loses_no_other(writing, server, write):
    writing.add([write(f"{n}.txt", f"The pump weighs {n} kg.") for n in range(2, 9)] + [write("z.pdf", "no")])
    running, most, lock = [], [], threading.Lock()

    def reply(prompt):
        with lock:
            running.append(prompt)
            most.append(len(running))
        time.sleep(0.1)
        running.remove(prompt)
        return (
            "" if "weighs 5 kg" in prompt else prompt[prompt.index("The pump") :].partition(".")[0] + " [1]."
        )

    server.default = Reply(reply)

    table = writing.tabulate(WEIGHT, concurrency=2)

    assert [row.cells[0].value for row in table.rows] == [
        *("2 kg", "3 kg", "4 kg", None),
        *("6 kg", "7 kg", "8 kg", None),
    ]
    assert ["empty reply" in table.errors[0], "not a PDF" in table.errors[1]] == [True, True]
    assert max(most) <= 2


def test_a_wrong_key_stops_it_at_the_first_cell(writing, server, pumps):
    writing.add(pumps)
    server.default = Reply("Wrong key.", status=401)
    with pytest.raises(ConfigurationError):
        writing.tabulate("When is lunch served, and how much does the pump weigh?")
    assert len(server.requests) == 1
