import json
import sys
from dataclasses import dataclass

import pytest

from pincite.api.app import create_app
from pincite.cli import app
from tests.api.serving import served


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def pincite(tmp_path, monkeypatch, capfd):
    """Runs the command in this process, on an empty home. An unexpected exception fails the test."""
    for name, value in {"HOME": str(tmp_path / "cli-home"), "WORKERS": "1", "OCR": "off"}.items():
        monkeypatch.setenv(f"PINCITE_{name}", value)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["pincite", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit:
            app.run()  # not `main`, which would tune and freeze this process's garbage collector
        return Result(exit.value.code or 0, *capfd.readouterr())

    return run


@pytest.fixture(params=["local", "served"])
def anywhere(request, pincite, library):
    """The command on a local home, and with --url on a served one."""
    if request.param == "local":
        yield pincite
        return
    library.workers.start()
    with served(create_app(library)) as url:
        yield lambda *arguments: pincite(*arguments, "--url", url)
