import io
import json
import re
import subprocess
import sys
import zipfile
from pathlib import PurePosixPath

import pytest
from pptx import Presentation
from pypdf import PdfWriter

from infra.bundles import Target, build_bundles
from pincite.errors import ConfigurationError
from tests.infra.synthesis import THIS_MACHINE
from tests.support.formats import one_of_each
from tests.support.office import docx, paragraph, saved, workbook
from tests.support.pdfs import text_pdf

pytestmark = pytest.mark.slow

ELF_ARM64 = 183
HEAVY = {
    "PIL",
    "anydoc",
    "fastapi",
    "lxml",
    "odfdo",
    "office_oxide",
    "openpyxl",
    "opensearchpy",
    "pypdf",
    "pypdfium2",
    "selectolax",
}
# What a function loads for its usual job, and which of the heavy libraries that may bring.
LOADS = {
    "intake": (["ingest.intake", "ingest.extract"], {"PIL", "pypdf", "pypdfium2"}),
    "extract": (["ingest.extract"], {"PIL", "pypdf", "pypdfium2"}),
    "chunk": (["ingest.chunk", "reading.assembly"], set()),
    "embed": (["ingest.embed", "adapters.aws.opensearch"], {"opensearchpy"}),
    "publish": (["ingest.publish", "adapters.aws.opensearch"], {"opensearchpy"}),
    "dead_letter": (["ingest.intake"], set()),
    "sweep": ([], set()),
    "events": ([], set()),
    "api": (["answering.asking", "adapters.aws.opensearch"], {"fastapi", "opensearchpy"}),
}


@pytest.fixture(scope="module")
def for_lambda():
    bundles = build_bundles(Target())
    with zipfile.ZipFile(bundles.dependencies) as dependencies, zipfile.ZipFile(bundles.code) as code:
        yield dependencies, code


@pytest.fixture(scope="module")
def run_in_bundle(tmp_path_factory):
    """Runs a script that can import the bundles and the standard library, and nothing else."""
    bundles, folder = build_bundles(THIS_MACHINE), tmp_path_factory.mktemp("task")
    for path in (bundles.dependencies, bundles.code):
        with zipfile.ZipFile(path) as archive:
            archive.extractall(folder)

    def run(script):
        start = f"import json, sys; sys.path[:0] = {[str(folder), str(folder / 'python')]}\n"
        result = subprocess.run(
            [sys.executable, "-I", "-S", "-c", start + script], capture_output=True, text=True
        )
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)

    return run


def test_a_function_with_its_layers_fits_in_lambda(for_lambda):
    size = sum(entry.file_size for archive in for_lambda for entry in archive.infolist())
    web_adapter = 10_000_000
    assert size + web_adapter < 250_000_000


def test_every_module_has_bytecode_for_the_functions_python(for_lambda):
    tag = Target().python.replace(".", "")
    for archive in for_lambda:
        names = set(archive.namelist())
        sources = [PurePosixPath(name) for name in names if name.endswith(".py")]
        assert sources
        assert {
            str(path.parent / "__pycache__" / f"{path.stem}.cpython-{tag}.pyc") for path in sources
        } <= names


def test_without_the_functions_python_there_is_no_bundle(monkeypatch, tmp_path):
    monkeypatch.setenv("UV_PYTHON_DOWNLOADS", "never")
    monkeypatch.setattr("infra.bundles.CACHE", tmp_path)
    monkeypatch.setattr("infra.bundles._install", lambda _, __, folder: folder.mkdir(parents=True))
    with pytest.raises(ConfigurationError, match=r"takes Python 3\.99"):
        build_bundles(Target(python="3.99"))
    assert list(tmp_path.glob("*.zip")) == []


def test_native_code_is_for_the_functions_own_processor_and_python(for_lambda):
    dependencies, _ = for_lambda
    native = [name for name in dependencies.namelist() if name.endswith(".so")]
    assert {dependencies.open(name).read(20)[18] for name in native} == {ELF_ARM64}
    assert {name.partition(".cpython-")[2][:3] for name in native} == {"", Target().python.replace(".", "")}


def test_local_only_libraries_are_left_out(for_lambda):
    packages = {name.split("/")[1] for name in for_lambda[0].namelist()}
    assert {"boto3", "cryptography"} <= packages
    assert packages.isdisjoint(
        {"httpx", "httpx2", "numpy", "onnxruntime", "openai", "rich", "typer", "wordllama"}
    )
    assert packages.isdisjoint({"docx", "pptx", "xlsxwriter"})  # only tests use them, to write files


def test_grpc_is_left_out_and_nothing_imports_it(for_lambda):
    assert {name.split("/")[1] for name in for_lambda[0].namelist()}.isdisjoint(
        {"grpc", "google", "opensearch"}
    )
    imports = re.compile(
        rb"^\s*(?:from|import) (?:grpc|google\.protobuf|opensearch\.protobufs)\b", re.MULTILINE
    )
    sources = [
        (archive, name) for archive in for_lambda for name in archive.namelist() if name.endswith(".py")
    ]
    users = [name for archive, name in sources if imports.search(archive.read(name))]
    assert [name for name in users if "/kafka/" not in name] == []  # an extra of Powertools


def test_the_launcher_is_executable_and_the_page_is_included(for_lambda):
    _, code = for_lambda
    assert code.getinfo("functions/api/run.sh").external_attr >> 16 & 0o111 == 0o111
    assert "pincite/web/index.html" in code.namelist()


def test_a_second_build_installs_nothing(for_lambda, monkeypatch):
    monkeypatch.setattr("infra.bundles._install", lambda *_: pytest.fail("It installed again."))
    assert str(build_bundles(Target()).dependencies) == for_lambda[0].filename


@pytest.mark.parametrize("function", LOADS)
def test_a_function_imports_from_its_bundle_alone_and_only_what_it_uses(run_in_bundle, function):
    steps, allowed = LOADS[function]
    entry = "functions.api.server" if function == "api" else f"functions.{function}.handler"
    modules = ", ".join([entry, *(f"pincite.{step}" for step in steps)])
    script = f"import {modules}; functions.runtime.services(); print(json.dumps([*sys.modules]))"
    assert HEAVY & set(run_in_bundle(script)) <= allowed


def test_every_module_that_a_function_could_reach_imports(run_in_bundle):
    script = """
import importlib, pathlib, pincite
root = pathlib.Path(pincite.__file__).parent
paths = [path.relative_to(root).with_suffix("") for path in root.rglob("*.py")]
local_only = ("__main__", "cli", "mcp", "evaluation", "library/remote", "wiring/local", "wiring/worker")
local_only += ("adapters/embedded", "adapters/local_models", "adapters/openai", "library/backups")
names = [".".join(("pincite", *path.parts)) for path in paths if not str(path).startswith(local_only)]
print(json.dumps([importlib.import_module(name.removesuffix(".__init__")).__name__ for name in names]))
"""
    assert "pincite.adapters.pdfium.engine" in run_in_bundle(script)


def test_the_bundle_reads_an_aes_file_and_refuses_one_with_a_password(run_in_bundle, tmp_path):
    for password in ("", "teal"):
        writer = PdfWriter(clone_from=io.BytesIO(text_pdf("The vault opens at nine.")))
        writer.encrypt(password, "owner", algorithm="AES-256")
        writer.write(tmp_path / f"vault{password}.pdf")
    script = f"""
from pathlib import Path
import pypdf
from pincite.errors import PasswordError
from pincite.reading.assembly import assemble
from pincite.reading.extraction import extract_pages
from pincite.adapters.pdfium.engine import open_pdf
from pincite.settings import Settings

def read(path, limits=Settings()):
    try:
        with open_pdf(path, path.name, None, limits) as pdf:
            facts, pages = pdf.facts(), extract_pages(pdf, range(1, 2), limits=limits)
    except PasswordError as error:
        return error.code
    return [assemble(facts, pages, parts=()).pages[0].text, pypdf.PdfReader(path).pages[0].extract_text()]

print(json.dumps([read(path) for path in sorted(Path({str(tmp_path)!r}).iterdir())]))
"""
    texts, refusal = run_in_bundle(script)
    assert [text.strip() for text in texts] == ["The vault opens at nine."] * 2
    assert refusal == "password_required"


def test_the_bundle_reads_office_files_and_web_pages_in_its_child_process(run_in_bundle, tmp_path):
    deck = Presentation()
    deck.slides.add_slide(deck.slide_layouts[5]).shapes.title.text = "Ferry"
    files = {"docx": docx(paragraph("Ferry")), "pptx": saved(deck), "xlsx": saved(workbook(["Ferry"]))}
    for suffix, content in (files | {"html": b"<style>p{}</style><p>Ferry"}).items():
        (tmp_path / f"a.{suffix}").write_bytes(content)
    script = f"""
from pathlib import Path
from pincite.adapters.readers.whole_files import Limits, read_file

paths = Path({str(tmp_path)!r}).iterdir()
print(json.dumps([read_file(path, path.name, Limits()).pages[0].text.strip() for path in paths]))
"""
    assert run_in_bundle(script) == ["Ferry"] * 4


def test_the_bundle_reads_the_older_and_the_open_formats(run_in_bundle, tmp_path):
    files = one_of_each()
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    script = f"""
from pathlib import Path
from pincite.adapters.readers.whole_files import Limits, read_file

paths = Path({str(tmp_path)!r}).iterdir()
print(json.dumps([p.name for p in paths if "Heron" in read_file(p, p.name, Limits()).pages[0].text]))
"""
    assert sorted(run_in_bundle(script)) == sorted(files)
