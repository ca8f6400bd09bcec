"""Which command, speaker and take each recording in a folder is."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from confusekit.errors import InputError, Position
from confusekit.files.project import files_under

# Some of these cannot be read. They are listed so that they are named, not passed over.
_AUDIO = {
    ".wav",
    ".wave",
    ".flac",
    ".aif",
    ".aiff",
    ".ogg",
    ".opus",
    ".mp3",
    ".m4a",
    ".aac",
    ".wma",
    ".webm",
}
MAX_UTTERANCES = 50_000
_SEPARATORS = re.compile(r"[\s_-]+")
# "stop_2", "stop (2)", "stop-take2" and "stop2".
_NUMBERED = re.compile(r"(.+?)(?:[\s_.-]+(?:take[\s_-]*)?|\s*\(|(?<=[^\W\d]))\d+\)?")
_FIELDS = {"command": "[^/]+", "speaker": "[^/]+?", "take": "[^/]+?"}


class Utterance(NamedTuple):
    path: Path
    command: str
    # Empty where the names give none.
    speaker: str = ""


def audio_files(folder: Path) -> list[Path]:
    return [path for path in files_under(folder) if path.suffix.lower() in _AUDIO]


def find_utterances(folder: Path, names: str | None = None) -> list[Utterance]:
    """Sorted by name, numbers by value. `names` is like "{speaker}/{command}_{take}"."""
    where = Position(str(folder))
    if not folder.is_dir():
        raise InputError("is not a folder", where)
    paths = audio_files(folder)
    if not 0 < len(paths) <= MAX_UTTERANCES:
        raise InputError(
            f"holds {len(paths)} WAV or FLAC files, not 1 to {MAX_UTTERANCES:,}", where
        )
    stems = {
        path: unicodedata.normalize("NFC", path.relative_to(folder).with_suffix("").as_posix())
        for path in paths
    }
    paths.sort(key=lambda path: re.sub(r"\d+", lambda m: m[0].zfill(12), _label(stems[path])))
    if names is not None:
        pattern = _compile(names)
        return [_match(path, stems[path], pattern, names) for path in paths]
    parts = [stems[path].split("/") for path in paths]
    while all(len(each) > 1 and each[0] == parts[0][0] for each in parts):
        parts = [each[1:] for each in parts]
    labels = _guess(parts, where)
    return [Utterance(path, *label) for path, label in zip(paths, labels, strict=True)]


def _guess(parts: Sequence[list[str]], where: Position) -> list[tuple[str, ...]]:
    depths = set(map(len, parts))
    stems = [_label(m[1] if (m := _NUMBERED.fullmatch(each[-1])) else each[-1]) for each in parts]
    if depths == {1}:
        pairs = [stem.rpartition(" ")[::2] for stem in stems]
        if not _is_grid(pairs):
            return [(stem,) for stem in stems]
        # A number or a letter before a name, as in sets of spoken digits, is the whole command.
        if all(command.isdigit() or len(command) == 1 for command, _ in pairs):
            return list(pairs)
        readings = ["{command}_{speaker}_{take}", "{speaker}_{command}_{take}", "{command}_{take}"]
    elif depths == {2}:
        pairs = [(_label(each[0]), stem) for each, stem in zip(parts, stems, strict=True)]
        if not _is_grid([(folder, stem) for folder, stem in pairs if not stem.isdigit()]):
            return [(folder,) for folder, _ in pairs]
        readings = ["{speaker}/{command}_{take}", "{command}/{speaker}_{take}", "{command}/{take}"]
    else:
        readings = ["{speaker}/{command}/{take}", "{command}/{speaker}/{take}"]
    raise InputError(
        f"names such as {'/'.join(parts[0])} do not show which part is the command; say so with "
        + " or ".join(f"--names '{reading}'" for reading in readings),
        where,
    )


def _is_grid(pairs: Sequence[tuple[str, str]]) -> bool:
    """Whether most first parts occur with most second parts, as commands do with speakers."""
    firsts, seconds = {first for first, _ in pairs}, {second for _, second in pairs}
    cells = len(firsts) * len(seconds)
    return (
        "" not in firsts and min(len(firsts), len(seconds)) > 1 and len(set(pairs)) > 0.75 * cells
    )


def _compile(names: str) -> re.Pattern[str]:
    pieces = re.split(r"\{(\w*)\}", re.sub(r"(?i)\.(wav|flac)$", "", names).replace("\\", "/"))
    fields = pieces[1::2]
    if "command" not in fields or len(set(fields)) < len(fields) or set(fields) - set(_FIELDS):
        raise InputError(
            f"--names {names!r} needs {{command}} once, and may have {{speaker}} and {{take}}"
        )
    # Whichever of the two comes first, a command of several words gets the separators.
    pieces[1::2] = [f"(?P<{field}>{_FIELDS[field]})" for field in fields]
    pieces[::2] = map(re.escape, pieces[::2])
    return re.compile("(?:.*/)?" + "".join(pieces), re.IGNORECASE)


def _match(path: Path, stem: str, pattern: re.Pattern[str], names: str) -> Utterance:
    if not (match := pattern.fullmatch(stem)):
        raise InputError(f"is not named like {names!r}", Position(str(path)))
    return Utterance(path, _label(match["command"]), _label(match.groupdict().get("speaker", "")))


def _label(text: str) -> str:
    return _SEPARATORS.sub(" ", text).strip().lower()
