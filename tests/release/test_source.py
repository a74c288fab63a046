"""Rules about the source as a whole."""

import ast
import tomllib
from collections import defaultdict
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
NEEDED_WITHOUT_AN_IMPORT = {
    "python-multipart": "Starlette parses an upload's form with it.",
    "wordllama": "The default embedder reads the weights and tokenizer in this package.",
}


@pytest.fixture(scope="module")
def statements():
    """Each import and class statement of the product, with its file."""
    return [
        (path.relative_to(ROOT), node)
        for folder in ("shared", "functions")
        for path in (ROOT / folder).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Import | ast.ImportFrom | ast.ClassDef)
    ]


def test_every_runtime_dependency_is_imported_or_has_a_reason(statements):
    modules = [node.module for _, node in statements if isinstance(node, ast.ImportFrom)]
    modules += [each.name for _, node in statements if isinstance(node, ast.Import) for each in node.names]
    owners = packages_distributions()
    imported = {canonicalize_name(n) for each in modules for n in owners.get(each.partition(".")[0], ())}
    config = tomllib.loads((ROOT / "pyproject.toml").read_text())
    lists = [
        config["project"]["dependencies"],
        *config["project"]["optional-dependencies"].values(),
        config["dependency-groups"]["lambda"],
    ]
    needs = (Requirement(line) for lines in lists for line in lines)
    declared = {canonicalize_name(each.name) for each in needs if not each.marker or each.marker.evaluate()}

    assert declared - imported == NEEDED_WITHOUT_AN_IMPORT.keys()


def test_no_two_classes_have_one_name(statements):
    files = defaultdict(list)
    for path, node in statements:
        if isinstance(node, ast.ClassDef):
            files[node.name].append(path.as_posix())

    assert {name: paths for name, paths in files.items() if len(paths) > 1} == {}
