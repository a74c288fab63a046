"""Runs the `console` blocks of the README and the guides in a shell, and compares what they print.

In the output that a page shows, `...` stands for any text.
"""

import doctest
import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.release.test_docs import ROOT
from tests.services.processes import free_port, running, wait_until_up

# The deploy guide needs an account. tests/infra checks it against the tenants file's rules and a stack.
GUIDES = sorted(set((ROOT / "docs" / "guides").glob("*.md")) - {ROOT / "docs" / "guides" / "deploy.md"})
_PROGRESS_BAR = re.compile(r".*━.*\n")


def steps(text):
    """Each command with the output shown for it. A command goes on while a single quote is open."""
    for block in re.findall(r"```console\n(.*?)```", text, flags=re.DOTALL):
        yield from re.findall(r"""^\$ ((?:"[^"]*"|'[^']*'|.)*)\n((?:(?!\$ ).*\n)*)""", block, re.MULTILINE)


@pytest.mark.parametrize("page", [ROOT / "README.md", *GUIDES], ids=lambda page: page.name)
def test_the_commands_print_what_the_page_shows(page, tmp_path, cross_encoder):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "COLUMNS": "80",
        "PINCITE_HOME": "home",
        "PINCITE_CROSS_ENCODER": str(cross_encoder),
        "PINCITE_WORKERS": "1",
    }
    options, port, exports = {"cwd": tmp_path, "env": environment}, free_port(), ""
    commands = list(steps(page.read_text().replace("8000", str(port))))
    assert commands

    with ExitStack() as servers:
        for command, shown in commands:
            if command.startswith("export "):
                exports += f"{command}\n"
                continue
            shell = ["bash", "-c", f"exec 2>&1\n{exports}{command.removesuffix('&')}"]
            if command.endswith("&"):
                server = servers.enter_context(running(shell, log := tmp_path / "server.log", **options))
                wait_until_up(f"http://127.0.0.1:{port}/v1/health", server, log)
                printed = log.read_text()
            else:
                printed = subprocess.check_output(shell, stdin=subprocess.DEVNULL, text=True, **options)
            printed = _PROGRESS_BAR.sub("", printed)
            flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
            assert doctest.OutputChecker().check_output(shown, printed, flags), f"$ {command}\n{printed}"
