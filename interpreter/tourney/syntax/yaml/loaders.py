"""Which of PyYAML's parsers is used. A browser has only the one in Python."""

from typing import Any

import yaml


class PythonLoader(yaml.BaseLoader):
    """It takes what libyaml does: a tab between words, and a `?` in text within brackets.

    The scanner decides by `peek`, and copies text by other means, so what is read is unchanged.
    """

    _in_text = False

    def peek(self, index: int = 0) -> str:
        found: str = self.buffer[self.pointer + index]
        if found == "\t" and (self.flow_level or not self.allow_simple_key):
            return " "
        return "x" if found == "?" and self._in_text else found

    def scan_plain(self) -> Any:
        self._in_text = True
        token = super().scan_plain()
        self._in_text = False
        return token


LOADER = getattr(yaml, "CBaseLoader", PythonLoader)
