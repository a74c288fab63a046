"""Real processes on one home: killed, out of space, and all at once."""

import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress

import httpx
import psutil
import pytest

from tests.support.pdfs import text_pdf

pytestmark = pytest.mark.slow


@pytest.fixture
def start(library):
    """Starts the command on `library`'s home, and ends it after the test."""
    home = {"PINCITE_HOME": str(library.services.settings.home), "PINCITE_OCR": "off", "PINCITE_WORKERS": "2"}
    started = []

    def start(*arguments, **options):
        command = [sys.executable, "-m", "pincite", *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        started.append(subprocess.Popen(command, env=os.environ | home, **pipes, **options))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


def long_pdf(pages, last_words):
    return text_pdf(*(f"Entry {n * 7919} is routine." for n in range(pages - 1)), last_words)


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def test_an_add_that_is_killed_twice_resumes_and_leaves_no_process(library, write, start):
    path = write("long.pdf", long_pdf(1200, "The beacon flashes green."))
    for share in (0.05, 0.3):
        process = start("add", path)
        wait_until(lambda share=share: any((d.progress or 0) > share for d in library.list()))
        children = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(signal.SIGKILL)
        process.wait()
        wait_until(lambda children=children: all(map(is_gone, children)))
        assert library.show("long.pdf").status == "processing"

    (document,) = json.loads(start("add", path, "--json").communicate()[0])

    assert (document["status"], document["version"]) == ("ready", 1)
    assert library.services.index("wordllama").count(document["id"], 1) == document["chunk_count"]
    assert library.ask("What colour does the beacon flash?").citations[0].page_number == 1200
    assert not list(library.services.settings.home.glob("*/.tmp/*"))


@pytest.mark.parametrize("room", [20_000, 150_000, 700_000])
def test_running_out_of_space_is_a_plain_error_and_loses_nothing(library, write, start, room):
    library.add(write("notes.txt", "The old gate is red."))
    path = write(
        "notes.txt", "The new gate is blue.\n\n" + "\n".join(f"Row {n * 7919} is here." for n in range(6000))
    )

    # To SQLite and to us, a cap on file size is a disk that fills up.
    cramped = start("add", path, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    complaint = cramped.communicate()[1]

    assert cramped.returncode == 1
    assert "Traceback" not in complaint
    assert "free some space" in complaint
    assert "red" in library.search("gate", 1)[0].content
    assert library.add(path)[0].failure is None
    assert "blue" in library.search("gate", 1)[0].content


def test_a_read_only_home_names_its_remedy(library, write):
    library.add(write("notes.txt", "The gate is red."))
    home = library.settings.home
    shutil.copytree(home, frozen := home.with_name("frozen"), ignore=shutil.ignore_patterns("*-shm"))
    for path in (*frozen.rglob("*"), frozen):
        path.chmod(0o555)
    # Root may write anywhere, unless it gives that up.
    as_a_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []

    command = [*as_a_user, sys.executable, "-m", "pincite", "ask", "What colour is the gate?"]
    run = subprocess.run(
        command, env=os.environ | {"PINCITE_HOME": str(frozen)}, capture_output=True, text=True
    )

    assert run.returncode == 1
    assert f"{frozen} is read-only" in run.stderr
    assert "make it writable" in run.stderr


def test_two_adds_beside_a_server_lose_nothing(library, write, start):
    server = start("serve", "--port", "0")
    url = server.stderr.readline().split()[3]
    shared = write("shared.pdf", long_pdf(60, "The shared beacon is white."))
    own = [write(f"{colour}.pdf", long_pdf(80, f"This beacon is {colour}.")) for colour in ("amber", "teal")]
    adds = [start("add", path, shared) for path in own]
    while any(add.poll() is None for add in adds):
        httpx.post(f"{url}v1/search", json={"query": "beacon"}, timeout=60).raise_for_status()
        time.sleep(0.2)

    assert [add.returncode for add in adds] == [0, 0]
    assert [(d.status, d.version) for d in library.list()] == [("ready", 1)] * 3
    sources = httpx.post(f"{url}v1/search", json={"query": "beacon", "k": 3}, timeout=60).json()["sources"]
    assert {source["filename"] for source in sources} == {"amber.pdf", "shared.pdf", "teal.pdf"}
