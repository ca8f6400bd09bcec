"""Decides which format reads each file."""

import re
from collections.abc import Collection, Iterable
from itertools import groupby
from pathlib import Path

from confusekit.errors import InputError, Position
from confusekit.files.archives import in_archive
from confusekit.files.outputs import is_report
from confusekit.files.project import (
    files_under,
    is_folder,
    project_root,
    real_paths,
    require_inside,
)
from confusekit.files.text import read_keywords
from confusekit.files.xml import root_name
from confusekit.formats import unread
from confusekit.formats.registry import FORMATS, Format, Rank, source_format

_NEVER_OPENED = re.compile(
    r"(licen[cs]e|readme|copying|notice|requirements)[^.]*\.txt$"
    r"|^(secrets?|known_devices)\.(ya?ml|json)$|^~\$",
    re.I,
)
_BASELINE = re.compile(r'{\s*"confusekit_baseline"')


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
        for path, real in real_paths(paths).items():
            self._files.setdefault(known, {}).setdefault(real, path)

    def _add_folder(self, folder: Path, root: Path) -> None:
        files = files_under(folder)
        if self._excluded:
            files = [path for path, real in real_paths(files).items() if real not in self._excluded]
        found: dict[Path, Format] = {}
        suffixes = {path.suffix.lower() for path in files}
        for known in self._formats:
            # Importing every reader takes longer than reading a small grammar.
            if known.claims_folders and (known.side_suffixes or suffixes & set(known.suffixes)):
                claim = known.reader.claim_folder(folder, files)
                found |= dict.fromkeys(claim.read, known)
                taken = {*claim.read, *claim.side_files}
                files = [path for path in files if path not in taken]
        files = [path for path in files if self._may_be_grammar(path)]
        for path, real in real_paths((*found, *files)).items():
            require_inside(path, root, Position(str(path)), real)
        plain: dict[Path, Format] = {}
        for path in files.copy():
            text = read_keywords(path)
            if _BASELINE.match(text) or is_report(text):
                files.remove(path)
            elif fit := self._format_of(path, text):
                found[path] = fit
            elif fit := _claimant(path, text, self._by_suffix(path), Rank.PLAIN):
                plain[path] = fit
        # A table that is plainly one of commands does not make its like stray files.
        found |= plain if all(fit.rank == Rank.PLAIN for fit in found.values()) else {}
        files = list(filter(self._by_suffix, files))
        if not found and self._only:
            found = dict.fromkeys(files, self._only)
        if not found:
            kind = f"the format {self._only.name}" if self._only else "a known format"
            zips = [str(path) for path in files_under(folder) if path.suffix.lower() == ".zip"]
            advice = f"; to read a zip, name it: {zips[0]}" if zips else ""
            raise InputError(
                f"this folder holds no grammar in {kind}{advice}", Position(str(folder))
            )
        self.passed_over += [path for path in files if path not in found]
        for fit, paths in groupby(found, found.__getitem__):
            self._take(fit, paths)

    def _by_suffix(self, path: Path) -> list[Format]:
        return [known for known in self._formats if path.suffix.lower() in known.suffixes]

    def _by_mistyped_suffix(self, path: Path) -> list[Format]:
        """Such as `.jsfg` and `.yam`."""
        typed = path.suffix.lower()
        return [
            known
            for known in self._formats
            if len(typed) > 3
            and any(sorted(typed) == sorted(s) or typed == s[:-1] for s in known.suffixes)
        ]

    def _may_be_grammar(self, path: Path) -> bool:
        is_known = self._by_suffix(path) or self._by_mistyped_suffix(path)
        is_unread = not self._only and path.suffix.lower() in unread.SUFFIXES
        return bool(is_known or is_unread) and not _NEVER_OPENED.search(path.name)

    def _format_of(self, path: Path, text: str) -> Format | None:
        """The format that the content shows. If it only resembles one, that says what is wrong."""
        formats = self._by_suffix(path) or self._by_mistyped_suffix(path)
        if not self._only:
            unread.refuse_unread(path, text)
        return (
            _claimant(path, text, formats, Rank.DISTINCT)
            or _claimant(path, text, formats, Rank.GENERIC)
            or next((known for known in formats if _resembles(known, path, text)), None)
        )

    def _format_of_named(self, path: Path) -> Format:
        """By suffix and content, else by content; else the suffix's reader says what is wrong."""
        text, by_suffix = read_keywords(path), self._by_suffix(path)
        others = [known for known in FORMATS if known not in by_suffix]
        plain = _claimant(path, text, by_suffix, Rank.PLAIN)
        # Anything may be saved as .txt; the other plain suffixes say what a file is.
        if plain and path.suffix.lower() != ".txt":
            others = []
        if fit := (
            self._format_of(path, text)
            or _claimant(path, text, others, Rank.DISTINCT)
            or _claimant(path, text, others, Rank.GENERIC)
            or plain
        ):
            return fit
        if path.suffix.lower() == ".xml":
            cause = f"no known grammar format starts with <{root_name(text) or '...'}>"
        elif by_suffix:
            return by_suffix[0]
        else:
            cause = "not a known grammar format"
        names = ", ".join(known.name for known in FORMATS)
        raise InputError(f"{cause}; --input-format takes {names}", Position(str(path)))


def _resembles(known: Format, path: Path, text: str) -> bool:
    return hasattr(known.reader, "resembles") and known.reader.resembles(path, text)


def _claimant(path: Path, text: str, formats: list[Format], rank: Rank) -> Format | None:
    claiming = [
        known for known in formats if known.rank == rank and known.reader.claims(path, text)
    ]
    if claiming[1:]:
        names = " or ".join(known.name for known in claiming)
        cause = f"this could be read as {names}; choose one with --input-format"
        raise InputError(cause, Position(str(path), 1))
    return next(iter(claiming), None)
