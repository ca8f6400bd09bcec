"""The names of a Kaldi model's phones: `phones.txt`, or the Montreal Forced Aligner's list."""

import re
from pathlib import Path

from confusekit.acoustic.formats.folders import files_matching
from confusekit.errors import InputError, Position
from confusekit.files.nodes import read_nodes
from confusekit.files.text import read_text

_WORD_POSITIONS = ("_B", "_E", "_I", "_S")


def find_phone_names(folder: Path, count: int) -> tuple[Path, dict[int, str]]:
    """The file that names the model's `count` phones, and each name by its number."""
    # Older recipes leave phones.txt in the graph's folder or in data/lang.
    for pattern in (
        "phones.txt",
        "graph*/phones.txt",
        "meta.json",
        "meta.yaml",
        "../../data/lang/phones.txt",
    ):
        for path in files_matching(folder, pattern):
            return path, _read_meta(path, count) if path.stem == "meta" else _read_table(path)
    raise InputError("needs the model's phones.txt; copy it here", Position(str(folder)))


def _read_table(path: Path) -> dict[int, str]:
    names = {}
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if match := re.fullmatch(r"(\S+)\s+([0-9]{1,9})", line.strip()):
            names[int(match[2])] = match[1]
        elif line.strip():
            raise InputError("expected a phone and its number", Position(str(path), number))
    return names


def _read_meta(path: Path, count: int) -> dict[int, str]:
    """The aligner numbers its silences and then its phones, each in sorted order.

    Its versions differ in their silences and in marking word positions; only one way fits `count`.
    """
    listed = read_nodes(path).require("phones")
    is_set = isinstance(listed.value, dict)
    phones = sorted(listed.mapping() if is_set else (item.text() for item in listed.items()))
    for silences in (("sil", "sp", "spn"), ("sil", "spn")):
        speech = [phone for phone in phones if phone not in silences]
        placed = [silence + place for silence in silences for place in ("", *_WORD_POSITIONS)]
        placed += [phone + place for phone in speech for place in _WORD_POSITIONS]
        for names in (placed, [*silences, *speech]):
            if len(names) == count:
                return dict(enumerate(names, 1))
    raise listed.error(
        f"these {len(phones)} phones do not fit the model's {count}; copy its phones.txt here"
    )
