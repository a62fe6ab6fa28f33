"""The part of `highspy` that the solver uses, implemented on npm's WebAssembly build of HiGHS."""

import sys
import weakref
from types import SimpleNamespace
from typing import Any

import numpy as np

HighsModelStatus = SimpleNamespace(kOptimal=7)
_runtime: Any = None


def install(runtime: Any) -> None:
    global _runtime
    _runtime, sys.modules["highspy"] = runtime, sys.modules[__name__]


def _js(value: Any) -> Any:
    from pyodide.ffi import to_js

    return to_js(value)


def _floats(values: Any) -> Any:
    return np.ascontiguousarray(values, np.float64)


class HighsLp(SimpleNamespace):
    def __init__(self) -> None:
        self.a_matrix_ = SimpleNamespace()


class Highs:
    def __init__(self) -> None:
        self._model = _runtime.createModel()
        weakref.finalize(self, self._model.dispose)

    def setOptionValue(self, name: str, value: object) -> None:
        if name != "threads":
            self._model.options.set(name, value)

    def passModel(self, model: HighsLp) -> None:
        size, cells = (
            {"numCols": int(model.num_col_), "numRows": int(model.num_row_)},
            model.a_matrix_,
        )
        matrix = size | {
            "format": "csc",
            "starts": cells.start_.astype(np.int32),
            "indices": cells.index_.astype(np.int32),
            "values": _floats(cells.value_),
        }
        bounds = {
            "colCost": _floats(model.col_cost_),
            "colLower": _floats(model.col_lower_),
            "colUpper": _floats(model.col_upper_),
            "rowLower": _floats(model.row_lower_),
            "rowUpper": _floats(model.row_upper_),
        }
        self._model.passModel(_js(size | bounds | {"matrix": matrix}))

    def changeColsBounds(self, _: int, columns: Any, lower: Any, upper: Any) -> None:
        for column, low, high in zip(columns.tolist(), lower.tolist(), upper.tolist(), strict=True):
            self._model.changeColBounds(column, low, high)

    def changeColsCost(self, _: int, columns: Any, costs: Any) -> None:
        for column, cost in zip(columns.tolist(), costs.tolist(), strict=True):
            self._model.changeColCost(column, cost)

    def getSolution(self) -> SimpleNamespace:
        found = self._model.getSolution()
        return SimpleNamespace(
            col_value=np.array(found.colValue.to_py()),
            col_dual=np.array(found.colDual.to_py()),
            row_value=np.array(found.rowValue.to_py()),
            row_dual=np.array(found.rowDual.to_py()),
        )

    def modelStatusToString(self, status: int) -> str:
        return f"HiGHS ended with status {status}"

    def __getattr__(self, name: str) -> Any:
        """`run`, `getModelStatus` and `changeRowBounds` are the same in both."""
        return getattr(self._model, name)
