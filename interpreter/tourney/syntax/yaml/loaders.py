"""Picks PyYAML's C parser if it is installed. In a browser there is only the Python one."""

from typing import Any

import yaml


class PythonLoader(yaml.BaseLoader):
    """Also accepts two things that libyaml does: a tab between words, and `?` in bracketed text.

    `peek` shows the scanner a harmless character in place of each. The scanner copies text without
    `peek`, so the values that it reads keep the real characters.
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
