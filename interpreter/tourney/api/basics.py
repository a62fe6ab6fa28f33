"""What a front end needs before it has loaded anything. It is quick to import."""

from tourney import limits
from tourney.loader.shipped import shipped
from tourney.output.words import safe
from tourney.output.writers import NAMES as DOCUMENT_FORMATS
from tourney.problems import WrongCall, error, unwritable
from tourney.spelling import quoted, series

__all__ = [
    "DOCUMENT_FORMATS",
    "WrongCall",
    "error",
    "limits",
    "quoted",
    "safe",
    "series",
    "shipped",
    "unwritable",
]
