"""A format's JSONata queries. The library is imported only once a file needs it."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from tourney import limits
from tourney.problems import error
from tourney.syntax.yaml.tree import Scalar

# JSONata's codes for a time limit, and for a query's own $error("why").
_TIMED_OUT = "D1012"
_OWN_ERROR = "D3137"


class NotKnown(Exception):
    """A query has no answer. Its text is the reason, if there is one."""


@lru_cache(maxsize=1024)
def compiled(query: Scalar) -> Any:
    from jsonata import Jsonata

    try:
        expression = Jsonata(query.text)
    except Exception as fault:  # The library also raises other modules' errors, such as `re`'s.
        at = max(getattr(fault, "location", 0) - 1, 0)
        hint = "queries are written in JSONata; put a key with spaces or dashes in `backquotes`"
        place = query.place_of(at, at + 1)
        raise error("bad-format", f"this query cannot be read: {fault}", place, hint) from None
    expression.set_validate_input(False)
    expression.set_output_convert_nulls(False)
    return expression


class QueryRunner:
    """Queries about one subject, which share variables and a time limit."""

    def __init__(self, subject: Any, let: Mapping[str, Scalar], **variables: Any) -> None:
        from jsonata import Jsonata

        self._subject, self._frame = subject, Jsonata.Frame(None)
        self._frame.set_runtime_bounds(limits.QUERY_SECONDS * 1000, None)
        self._frame.bindings.update(variables)
        self.failure: NotKnown | None = None
        """Why a `let` variable has no value. Any answer might then be wrong, so none is used."""
        for name, query in let.items():
            try:
                self._frame.bind(name, self._evaluate(query))
            except NotKnown as fault:
                self.failure = self.failure or fault

    def answer(self, query: Scalar) -> Any:
        """None for `null`. Raises NotKnown if the query finds nothing, or fails."""
        from jsonata import Utils

        if (found := self._evaluate(query)) is None:
            raise NotKnown
        return Utils.convert_nulls(found)

    def _evaluate(self, query: Scalar) -> Any:
        expression = compiled(query)
        try:
            return expression.evaluate(self._subject, self._frame)
        except Exception as fault:  # As above: a file of an odd shape can raise anything.
            if getattr(fault, "error", "") == _TIMED_OUT:
                message = f"this query is past the limit of {limits.QUERY_SECONDS} seconds"
                raise error("limit", message, query.place) from None
            if getattr(fault, "error", "") == _OWN_ERROR:
                raise NotKnown(str(fault)) from None
            raise NotKnown(f"the query at {query.place} fails on it: {fault}") from None
