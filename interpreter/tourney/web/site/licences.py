"""licences.txt: for all the software on the site, its licence's text, and where its source is."""

import json
import re
import sys
from collections.abc import Iterator
from importlib.metadata import Distribution
from pathlib import Path

_A_NOTICE = re.compile(r"(?i)licen[cs]e|copying|notice|authors")
_SOURCE_LABELS = ("source", "source code", "repository", "code", "github", "homepage")
_INSIDE_PYTHON = {
    "bzip2": "libbz2-1.0",
    "Expat": "libexpat1",
    "libffi": "libffi8",
    "mimalloc": "libmimalloc-dev",
    "zlib": "zlib1g",
    "Zstandard": "libzstd1",
}
"""Libraries in Pyodide's build whose notices must go with it, and the system's package of each."""
_INSIDE_PYODIDE = ("error-stack-parser", "stackframe")
"""The same for its scripts, by their packages in npm."""
_HOLDERS_OF_HACL = (
    "Copyright (c) 2016-2022 INRIA, CMU and Microsoft Corporation\n"
    "Copyright (c) 2022-2023 HACL* Contributors"
)
"""No package has its notice, which is in the heading of its files."""


def licences(packages: Path, modules: Path, system: Path) -> str:
    """`system` is laid out as Debian's /usr/share, since Pyodide's package has no licence text."""
    parts = [*_runtime(packages, modules, system), *_packages(packages)]
    contents = "\n".join(f"  {title}" for title, _ in parts)
    opening = f"This site includes the software below. Each part has its own terms.\n\n{contents}"
    rule = "=" * 78
    return "\n\n".join([opening, *(f"{rule}\n{title}\n{rule}\n\n{text}" for title, text in parts)])


def _text(path: Path) -> str:
    return path.read_text("utf-8", "replace").strip()


def _runtime(packages: Path, modules: Path, system: Path) -> Iterator[tuple[str, str]]:
    pyodide, highs = (json.loads(_text(modules / n / "package.json")) for n in ("pyodide", "highs"))
    source = f"{pyodide['homepage']}/tree/{pyodide['version']}"
    yield (
        f"Pyodide {pyodide['version']}",
        "It is under the Mozilla Public License 2.0. Its source code, under that licence, is free\n"
        f"to anybody at {source}\nIts own Python files are compiled to bytecode here, and nothing "
        f"else is changed.\n\n{_text(system / 'common-licenses' / 'MPL-2.0')}",
    )
    # typing_extensions is the Python Software Foundation's too, and carries Python's own licence.
    (python,) = packages.glob("typing_extensions-*.dist-info/licenses/LICENSE")
    version = sys.version_info
    yield (
        f"Python {version.major}.{version.minor}.{version.micro}",
        f"{sys.copyright}\n\nSource: https://www.python.org/downloads/source/\n"
        f"Changes: Pyodide's patches, in {source}/cpython\n"
        "The standard library is compiled to bytecode, and its tests are left out.\n"
        "The terms of the other software in it: "
        f"https://docs.python.org/{version.major}.{version.minor}/license.html\n\n{_text(python)}",
    )
    for name, package in _INSIDE_PYTHON.items():
        yield f"{name}, within Python", _notice(system, package)
    yield "libmpdec and the other parts of Python", _notice(system, "libpython3.*-minimal")
    yield from _beneath_python(modules, system)
    text = _text(modules / "highs" / "LICENSE")
    source = highs["repository"]["url"].removeprefix("git+")
    yield f"HiGHS, as highs-js {highs['version']}", f"Source: {source}\n\n{text}"


def _notice(system: Path, package: str) -> str:
    """`package` may have a * for its version."""
    if not (paths := sorted(system.glob(f"doc/{package}/copyright"))):
        raise FileNotFoundError(f"the system has no notice for {package}")
    return _text(paths[-1])


def _beneath_python(modules: Path, system: Path) -> Iterator[tuple[str, str]]:
    # The rest of Emscripten's notice is about its tests and tools, which are not on the site.
    paragraphs = _notice(system, "emscripten-doc").split("\n\n")
    (holders,) = (each for each in paragraphs if re.match(r"Files:\s+\*\n", each))
    (terms,) = (each for each in paragraphs if each.startswith("License: Expat\n"))
    yield "HACL*, within Python", f"{_HOLDERS_OF_HACL}\n\n{terms}"
    yield "Emscripten's runtime, within Pyodide and HiGHS", f"{holders}\n\n{terms}"
    yield "musl, within Pyodide and HiGHS", _notice(system, "musl")
    for name in _INSIDE_PYODIDE:
        yield f"{name}, within Pyodide", _text(modules / name / "LICENSE")


def _packages(packages: Path) -> Iterator[tuple[str, str]]:
    for info in sorted(packages.glob("*.dist-info")):
        package = Distribution.at(info)
        if package.name == "tourney":
            continue
        files = {path.relative_to(info).as_posix(): path for path in sorted(info.rglob("*"))}
        notices = {n: path for n, path in files.items() if _A_NOTICE.search(n) and path.is_file()}
        if not notices:
            raise FileNotFoundError(f"{package.name} came without a licence")
        texts = "\n\n".join(f"---- {name}\n\n{_text(path)}" for name, path in notices.items())
        yield f"{package.name} {package.version}", f"{_source(package)}{texts}"


def _source(package: Distribution) -> str:
    listed = (each.partition(", ") for each in package.metadata.get_all("Project-URL") or ())
    addresses = {label.lower(): address for label, _, address in listed}
    found = [addresses[label] for label in _SOURCE_LABELS if label in addresses]
    found += package.metadata.get_all("Home-page") or ()
    return f"Source: {found[0]}\n\n" if found else ""
