"""The `tourney` command."""

from tourney.cli.main import main

__all__ = ["main"]
