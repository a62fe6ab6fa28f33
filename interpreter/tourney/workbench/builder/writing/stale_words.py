"""Takes a copied `explain` out of the text once it is untrue, since the loader then ignores it."""

from contextlib import suppress
from copy import deepcopy
from dataclasses import replace

from tourney.loader.source.copied_words import stale_copied_words
from tourney.syntax.yaml import tree
from tourney.syntax.yaml.editing import CannotEdit, value_in
from tourney.syntax.yaml.reader import read_bytes
from tourney.syntax.yaml.rewriting import YamlText
from tourney.workbench.drafts import Draft


def without_stale_shipped_words(draft: Draft) -> Draft:
    if "explain" not in draft.text:
        return draft
    root = read_bytes(draft.text.encode(), draft.name).root
    assert isinstance(root, tree.Mapping)
    stale = [path for path in stale_copied_words(root.entries) if path[-1] == "explain"]
    if not stale:
        return draft
    text = YamlText(draft.text)
    wanted = deepcopy(text.data)
    for path in stale:
        (value_in(wanted, path[:-1]) or {}).pop("explain", None)
    with suppress(CannotEdit):
        return replace(draft, text=text.saying(wanted, {}, stale))
    return draft
