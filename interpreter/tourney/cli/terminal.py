"""A live game at a terminal that the GM and the players share."""

import getpass
import io
import shlex
import sys
from contextlib import suppress

from tourney import Game, Refused, Viewer
from tourney.api.basics import safe
from tourney.api.game import refusal_result
from tourney.cli import output
from tourney.cli.progress import BAR

_OVER = "The tournament is over. Correct a result, or press Enter to leave"


def converse(game: Game, aloud: bool = False) -> None:
    if sys.stdin is None:
        sys.stdin = io.StringIO()
    elif isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace")
    if sys.stdin.isatty():
        # Merely importing it gives the prompt its arrow keys, where the system has it.
        with suppress(ImportError):
            import readline  # noqa: F401
    terminal = Terminal(game, aloud)
    try:
        output.print_text(output.rendered(game.news(Viewer.TABLE), aloud=aloud))
        while terminal.obey(terminal.ask()):
            pass
    except (EOFError, KeyboardInterrupt):
        output.print_text("\n")
    game.close()
    then = "see it: tourney show" if game.finished else "go on: tourney play --resume"
    print(safe(f"Saved. To {then} {shlex.quote(str(game.file))}"))


class Terminal:
    def __init__(self, game: Game, aloud: bool = False) -> None:
        self.game, self.aloud = game, aloud
        self.aside = ""
        """A hint or a refusal. It can give a secret away, so it is shown as part of the prompt."""

    def ask(self) -> str:
        prompt = self.game.prompt(Viewer.TABLE)
        private, text = bool(prompt and prompt.private), f"{prompt.line if prompt else _OVER} > "
        above, self.aside = self.aside + (output.rendered(prompt) if prompt else ""), ""
        output.print_text(above)
        if not sys.stdin.isatty():
            line = input(text)
            print("" if private else safe(line))
            return line
        if not private:
            return input(text)
        line, rows = "�", above.count("\n") + (len(text) - 1) // output.width()
        try:
            with suppress(UnicodeError):
                line = getpass.getpass(text, sys.stdout)
                rows += 1
        finally:
            if above and sys.stdout.isatty():
                # What only this player was to see is wiped before the next looks.
                print(f"\x1b[{rows}F\x1b[J{text}", flush=True)
        return line

    def obey(self, line: str) -> bool:
        """False if the table is done for now."""
        try:
            reply = self.game.enter(line, Viewer.TABLE, progress=BAR)
        except Refused as refusal:
            self.aside = output.rendered(refusal_result(refusal))
            return True
        if reply.aside:
            self.aside = output.rendered(reply)
        else:
            output.print_text(output.rendered(reply, aloud=self.aloud))
        return not reply.quit
