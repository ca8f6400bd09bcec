"""Decides which format reads each file."""

import re
from collections.abc import Collection, Iterable
from pathlib import Path

from confusekit.errors import InputError, Position
from confusekit.files.archives import in_archive
from confusekit.files.project import files_under, is_folder, project_root, require_inside
from confusekit.files.text import read_keywords
from confusekit.formats.registry import FORMATS, SUFFIXES, Format, Rank, source_format

_NEVER_OPENED = re.compile(
    r"(licen[cs]e|readme|copying|notice|requirements)[^.]*\.txt$|^secrets?\.(ya?ml|json)$", re.I
)
_OWN_OUTPUT = re.compile(r'{\s*"(schema_version|confusekit_baseline)"')


class Claims:
    """The files of each format. With `only`, no other format is asked."""

    def __init__(self, only: Format | None = None, excluded: Collection[Path] = ()) -> None:
        self._only, self._formats = only, (only,) if only else FORMATS
        self._excluded = {path.resolve() for path in excluded}
        self._files: dict[Format, dict[Path, Path]] = {}
        # Files in folders that have a grammar's suffix and nothing else of one.
        self.passed_over: list[Path] = []

    def by_format(self) -> dict[Format, list[Path]]:
        return {known: list(files.values()) for known, files in self._files.items()}

    def add(self, source: Path) -> None:
        """A file, folder, zip or named source that the user gave."""
        if offering := source_format(source):
            self._take(offering, offering.reader.named_source(source.name.partition(":")[2]))
            return
        root = project_root(source)
        if (root / ".git").exists():
            require_inside(source, root, Position(str(source)))
        if is_folder(source):
            self._add_folder(source, source.resolve() if in_archive(source) else root)
        else:
            self._take(self._only or self._format_of_named(source), [source])

    def _take(self, known: Format, paths: Iterable[Path]) -> None:
        for path in paths:
            self._files.setdefault(known, {}).setdefault(path.resolve(), path)

    def _add_folder(self, folder: Path, root: Path) -> None:
        files = files_under(folder)
        if self._excluded:
            files = [path for path in files if path.resolve() not in self._excluded]
        found: dict[Path, Format] = {}
        for known in self._formats:
            if known.claims_folders:
                claim = known.reader.claim_folder(folder, files)
                found |= dict.fromkeys(claim.read, known)
                taken = {*claim.read, *claim.side_files}
                files = [path for path in files if path not in taken]
        files = [p for p in files if self._by_suffix(p) and not _NEVER_OPENED.search(p.name)]
        for path in (*found, *files):
            require_inside(path, root, Position(str(path)))
        for path in files:
            text = read_keywords(path)
            if not _OWN_OUTPUT.match(text) and (
                fit := _claimant(path, text, self._by_suffix(path))
            ):
                found[path] = fit
        found = {path: fit for path, fit in found.items() if fit.rank > Rank.PLAIN} or found
        if not found and self._only:
            found = dict.fromkeys(files, self._only)
        if not found:
            kind = f"the format {self._only.name}" if self._only else "a known format"
            raise InputError(f"this folder holds no grammar in {kind}", Position(str(folder)))
        self.passed_over += [path for path in files if path not in found]
        for path, fit in found.items():
            self._take(fit, [path])

    def _by_suffix(self, path: Path) -> list[Format]:
        return [known for known in self._formats if path.suffix.lower() in known.suffixes]

    def _format_of_named(self, path: Path) -> Format:
        """By suffix and content, else by content; else the suffix's reader says what is wrong."""
        text, by_suffix = read_keywords(path), self._by_suffix(path)
        others = [known for known in FORMATS if known.rank > Rank.PLAIN and known not in by_suffix]
        if fit := _claimant(path, text, by_suffix) or _claimant(path, text, others):
            return fit
        if by_suffix:
            return by_suffix[0]
        raise InputError(
            f"not a known grammar format (expected {' '.join(sorted(SUFFIXES))}); "
            "--input-format names the format of any other file",
            Position(str(path)),
        )


def _claimant(path: Path, text: str, formats: list[Format]) -> Format | None:
    for rank in sorted(Rank, reverse=True):
        claiming = [f for f in formats if f.rank == rank and f.reader.claims(path, text)]
        if claiming[1:]:
            names = " or ".join(known.name for known in claiming)
            cause = f"this could be read as {names}; choose one with --input-format"
            raise InputError(cause, Position(str(path), 1))
        if claiming:
            return claiming[0]
    return None
