"""Where something stands in a user's file, and the error that names such a place."""

from typing import NamedTuple


class Position(NamedTuple):
    """A place in a file. Lines and columns count from 1; line 0 means the whole file."""

    file: str
    line: int = 0
    column: int = 1

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


class InputError(ValueError):
    """Input that cannot be used. The command line prints it and exits with status 2."""

    def __init__(self, cause: str, position: Position | None = None) -> None:
        super().__init__(f"{position}: {cause}" if position else cause)
        self.cause = cause
        self.position = position


class TooLarge(InputError):
    """A grammar is past a limit, which shallower repeats and recursion may avoid."""
