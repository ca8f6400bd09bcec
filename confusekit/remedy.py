"""What to do about a finding."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from confusekit.errors import Position

RemedyKind: TypeAlias = Literal["drop", "require", "reword", "rename", "say", "narrow", "confirm"]


@dataclass(frozen=True)
class Edit:
    """Replace `old`, which starts at `position`, with `new`. Both are as typed in the file."""

    position: Position
    old: str
    new: str


@dataclass(frozen=True)
class Remedy:
    """One way to end a confusion that keeps every meaning sayable.

    Attributes:
        kind: `drop` a synonym, `require` an optional word, `reword` a command, `rename` a value,
            `say` another wording that the grammar has, `narrow` a range, or `confirm`.
        text: One plain sentence that says what to do, without the place or the figures.
        old: The words that go, if any.
        new: The words to say instead, if any.
        position: Where to make the change; `None` if no file of the user's holds the words.
        edits: What `confusekit fix` would write. Empty if the change must be made by hand.
        errors_before: The finding's expected errors in 1,000 utterances.
        errors_after: The same after the change, with those that the new words bring.
        syllables: How many more syllables the new words have; negative if fewer.
    """

    kind: RemedyKind
    text: str
    old: str
    new: str
    position: Position | None
    edits: tuple[Edit, ...]
    errors_before: float
    errors_after: float
    syllables: int = 0
