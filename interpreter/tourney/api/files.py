"""What a front end needs in order to write files, or to refuse a name before any work is done."""

from tourney.disk.inputs import own_inputs, same_file
from tourney.disk.protection import INPUT, protected_as, write_beside_save
from tourney.disk.writing import check_writable, write_file

__all__ = [
    "INPUT",
    "check_writable",
    "own_inputs",
    "protected_as",
    "same_file",
    "write_beside_save",
    "write_file",
]
