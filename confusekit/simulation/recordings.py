"""People's recordings, each with what it says."""

import re
from pathlib import Path

from confusekit.acoustic.utterances import audio_files, find_utterances
from confusekit.errors import InputError, Position
from confusekit.files.text import read_text
from confusekit.logs.rows import JSON_SUFFIXES, Columns, Row, json_rows, table_rows
from confusekit.logs.transcripts import read_transcript
from confusekit.logs.usage import talon_phrase

# `audio_filepath` is NeMo's, `path` Common Voice's, and `wav_filename` DeepSpeech's.
_FILE_COLUMNS = "file path audio wav audio_filepath file_name filename wav_filename"
_TALON_NAME = re.compile(r".+-[A-Za-z0-9]{8}\.flac")


def find_recordings(source: Path, names: str | None = None) -> dict[Path, str]:
    """From a folder whose names or `.txt` files give the texts, or from a list of both."""
    if not source.is_dir():
        return _listed(source)
    files = audio_files(source)
    if files and names is None:
        if any(file.with_suffix(".txt").is_file() for file in files):
            return {file: read_text(file.with_suffix(".txt")) for file in files}
        if all(_TALON_NAME.fullmatch(file.name) for file in files):
            return {file: talon_phrase(file) for file in files}
    return {take.path: take.command for take in find_utterances(source, names)}


def _listed(path: Path) -> dict[Path, str]:
    columns = Columns(heard_names=_FILE_COLUMNS)
    if path.suffix.lower() in JSON_SUFFIXES:
        rows = list(json_rows(path, columns))
    elif path.suffix.lower() in (".csv", ".tsv"):
        rows = list(table_rows(path, columns))
    else:
        rows = [Row(line, text, name) for name, (line, text) in read_transcript(path).items()]
    by_name: dict[str, list[Path]] = {}
    if not all((path.parent / row.heard).is_file() for row in rows):
        # A Sphinx corpus keeps its lists in etc/, beside wav/.
        folder = path.absolute().parent
        for file in audio_files(folder.parent if folder.name == "etc" else folder):
            by_name.setdefault(file.stem, []).append(file)
            by_name.setdefault(file.name, []).append(file)
    recordings = {}
    for line, text, name, *_ in rows:
        files = [file] if (file := path.parent / name).is_file() else by_name.get(name, [])
        if len(files) != 1:
            cause = f"{len(files) or 'no'} recordings are named {name!r}"
            raise InputError(cause, Position(str(path), line))
        recordings[files[0]] = text
    return recordings
