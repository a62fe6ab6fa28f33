"""Whose worked examples `test` runs, and by which rules."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tourney.analysis.check.festivals import check_festival
from tourney.loader.blocks import Block
from tourney.loader.festivals import is_festival
from tourney.loader.source.files import Source, readings
from tourney.loader.source.mixing import uppermost
from tourney.spelling import series


def example_sources(file: str, add_ons: Sequence[str] = ()) -> Iterator[tuple[str, Source]]:
    """Some rules with one file's examples in them, and what to call that in the report."""
    sources = readings(file, add_ons)
    for source in sources:
        if is_festival(source):
            for contest in check_festival(source, {}).contests.values():
                yield from _by_part(contest.source.file, contest.source)
        else:
            on = f", for {source.layers[0].file}" if sources[1:] else ""
            yield from ((name + on, each) for name, each in _by_part(file, source))


def _by_part(file: str, source: Source) -> Iterator[tuple[str, Source]]:
    """A mix plays the examples of its parts, but not of what they build on, which they change."""
    if not source.parts:
        yield file, source
        return
    for part in uppermost(source.parts):
        examples = {key: entry for key, entry in part.top.entries.items() if key == "examples"}
        top = Block(part.top.key, source.top.entries | examples)
        others = series(other.file for other in source.parts if other is not part)
        yield f"{part.file}, with {others}", replace(source, top=top, touched=part.touched)


def untested_parts(source: Source) -> tuple[str, ...]:
    """The files that a house rule joins, if any of them has examples. Those are not inherited."""
    parts = source.parent.parts if source.parent and not source.parts else ()
    has_examples = any("examples" in part.top for part in uppermost(parts))
    return tuple(part.file for part in parts) if has_examples else ()
