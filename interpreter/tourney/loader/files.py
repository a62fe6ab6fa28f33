"""From a path or a shipped name to a checked ruleset."""

from collections.abc import Mapping
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

from tourney.document import tree
from tourney.document.reader import Document, read_bytes, read_file
from tourney.document.schema import shape
from tourney.loader.blocks import Block
from tourney.loader.findings import Findings
from tourney.loader.ruleset import read_ruleset
from tourney.loader.scope import Scope
from tourney.model.ruleset import Ruleset
from tourney.model.values import as_number
from tourney.problems import Place, TourneyError, error
from tourney.spelling import closest, series

VERSION = 1


def shipped() -> dict[str, Path]:
    folder = Path(str(files("tourney.rules")))
    return {path.stem: path for path in sorted(folder.glob("*.yaml"), key=lambda path: path.stem)}


def load(rules: str | Path, overrides: Mapping[str, str] | None = None) -> Ruleset:
    """Raises a TourneyError with every problem, if any of them is an error."""
    return _checked(*_find(str(rules)), overrides or {})


def load_bytes(data: bytes, file: str, overrides: Mapping[str, str] | None = None) -> Ruleset:
    return _checked(read_bytes(data, file), file, overrides or {})


def _find(rules: str) -> tuple[Document, str]:
    if path := shipped().get(rules):
        return read_file(path, path.name), path.name
    try:
        return read_file(Path(rules)), rules
    except TourneyError as refusal:
        problem, name = refusal.problems[0], Path(rules).stem
        if problem.code != "missing-file" or problem.hint.startswith("did you"):
            raise
        meant = closest(name, shipped())
        hint = f"give the path of a rule file, or one of the names {series(shipped(), 'or')}"
        raise TourneyError(
            replace(problem, hint=f"did you mean '{meant}'?" if meant else hint)
        ) from None


def _checked(document: Document, file: str, overrides: Mapping[str, str]) -> Ruleset:
    root = _rule_file(document.root, file)
    shaped = shape(root)
    findings = Findings([*document.warnings, *shaped.problems], set(shaped.dropped))
    top = Block(tree.Scalar(Path(file).stem, Place(file, 1, 1)), shaped.root.entries)
    rules = read_ruleset(top, overrides, Scope(findings))
    if findings.failed:
        raise TourneyError(*findings.in_order())
    return replace(rules, warnings=tuple(findings.in_order()))


def _rule_file(root: tree.Node, file: str) -> tree.Mapping:
    version = root.get("tourney") if isinstance(root, tree.Mapping) else None
    if not isinstance(root, tree.Mapping) or not isinstance(version, tree.Scalar):
        hint = f"a rule file starts with the line  tourney: {VERSION}"
        raise error("not-rules", "this file does not say that it is a rule file", root.place, hint)
    number = as_number(version.text)
    if number is not None and number > VERSION:
        message = (
            f"this file is in version {version.text} of the language; this tourney reads {VERSION}"
        )
        raise error("version", message, version.place, "install a newer tourney")
    if number != VERSION:
        message = f"'{version.text}' is not a version of the rule language"
        hint = f"write tourney: {VERSION}, and give the contest's name under 'name'"
        raise error("version", message, version.place, hint)
    return root
