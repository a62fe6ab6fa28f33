"""The package's own source, parsed."""

import ast

from support.commands import ROOT

PACKAGE = ROOT / "interpreter" / "tourney"
TREES = {
    path.relative_to(PACKAGE): ast.parse(path.read_text(encoding="utf-8"))
    for path in PACKAGE.rglob("*.py")
}
