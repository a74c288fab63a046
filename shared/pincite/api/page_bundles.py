"""Joins the page's ES modules into one script, since on AWS each file fetched is a Lambda invocation.

Each module becomes a function that returns its exports, and runs after those that it imports.
"""

import json
import posixpath
import re
from collections.abc import Mapping

_IMPORT = re.compile(
    r"""^import\s*(?:(?:\{(?P<names>[^}]*)\}|\*\s*as\s+(?P<whole>[\w$]+))\s*from\s*)?["'](?P<path>[^"']+)["'];?""",
    re.MULTILINE,
)
_DECLARED = re.compile(r"^export\s+(?=(?:const|class|(?:async\s+)?function\*?)\s+([\w$]+))", re.MULTILINE)
# An export list may also follow a semicolon, as in minified code.
_LISTED = re.compile(r"(?:^|(?<=;))export\s*\{([^}]*)\}(?!\s*from\b);?", re.MULTILINE)
_LEFT_OVER = re.compile(r"^(?:import|export)\b.*|\bimport\(\S+", re.MULTILINE)
_COMMENT = re.compile(r"//.*|/\*[\s\S]*?\*/")


def bundle(entry: str, files: Mapping[str, bytes]) -> bytes:
    """One script to serve in place of `entry`. Raises ValueError for modules that cannot be joined."""
    parts = ["const $modules = {};"]
    exported: dict[str, dict[str, str]] = {}

    def include(name: str, importers: tuple[str, ...]) -> None:
        if name in exported:
            return
        if name in importers or name not in files:
            problem = "is a circle" if name in importers else "leads to no file"
            raise ValueError(f"The chain of imports {' > '.join((*importers, name))} {problem}.")

        def link(found: re.Match[str]) -> str:
            other = posixpath.normpath(posixpath.join(posixpath.dirname(name), found["path"]))
            include(other, (*importers, name))
            names = _renamings(found["names"] or "")
            if missing := {theirs for theirs, _ in names} - set(exported[other]):
                raise ValueError(f"{name} imports {min(missing)}, which {other} does not export.")
            return f"const {found['whole'] or _braces(names)} = $modules[{json.dumps(other)}];"

        source = _IMPORT.sub(link, files[name].decode())
        exports = {declared: declared for declared in _DECLARED.findall(source)}
        exports |= {public: own for names in _LISTED.findall(source) for own, public in _renamings(names)}
        source = _LISTED.sub("", _DECLARED.sub("", source))
        if left := _LEFT_OVER.search(source):
            raise ValueError(f"{name} has `{left[0][:60]}`: use named, static imports of constants.")
        key = json.dumps(name)
        source = source.replace("import.meta.url", f"(new URL({key}, import.meta.url).href)")
        returned = _braces(list(exports.items()))
        parts.append(f"$modules[{key}] = (() => {{\n{source}\n;return {returned};\n}})();")
        exported[name] = exports

    include(entry, ())
    return "\n".join(parts).encode()


def _renamings(names: str) -> list[tuple[str, str]]:
    """`a, b as c` is [(a, a), (b, c)]."""
    entries = (entry.split() for entry in _COMMENT.sub("", names).split(","))
    return [(words[0], words[-1]) for words in entries if words]


def _braces(pairs: list[tuple[str, str]]) -> str:
    return "{ " + ", ".join(f"{key}: {value}" for key, value in pairs) + " }"
