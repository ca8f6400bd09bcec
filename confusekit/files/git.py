"""Reads an earlier commit with git's plumbing, which leaves the work tree and index alone."""

import io
import os
import re
import subprocess
from collections.abc import Collection, Iterable
from functools import cached_property
from pathlib import Path, PurePosixPath

from confusekit.errors import InputError, Position
from confusekit.files.project import project_root
from confusekit.files.text import MAX_FILE_BYTES

_LINK_MODE = "120000"
_BATCH_BYTES = 2**25
# What CI services give as the commit before a branch's first push.
_NO_COMMIT = re.compile("0{40}|0{64}")
# No reader opens these. Of Home Assistant's .storage, only the lists of names are read.
_SECRET = re.compile(
    r"(^|/)((secrets?|known_devices)\.(ya?ml|json)$|\.env($|\.)|\.cloud/"
    r"|\.storage/(?!core\.(\w+_registry|config)$|homeassistant\.exposed|assist_pipeline\.))",
    re.IGNORECASE,
)
_ANCESTOR = re.compile(r"([^~^]+)(~\d*|\^1?)+")
_DEEPEN = "fetch the history with `git fetch --unshallow`, or `fetch-depth: 0` in actions/checkout"


class Commit:
    """The commit at which HEAD left `ref`, so that later work on `ref` is not held against it."""

    def __init__(self, ref: str, inside: Path) -> None:
        self.root = project_root(inside)
        if not (self.root / ".git").exists():
            raise InputError("--since needs a grammar in a git repository", Position(str(inside)))
        if not ref or ref.startswith("-") or not ref.isprintable():
            raise InputError(f"{ref!r} is not a git ref")
        self._git("rev-parse", "--git-dir")
        base = self._base(ref)
        # Before a repository's first commit there is nothing: the empty tree stands for it.
        self.is_empty = base is None
        self.id = base or self._ask("hash-object", "-t", "tree", "--stdin")

    def name_of(self, path: Path) -> PurePosixPath | None:
        """The path from the repository's root; `None` if it lies outside."""
        path = path.resolve()
        is_inside = path.is_relative_to(self.root)
        return PurePosixPath(path.relative_to(self.root).as_posix()) if is_inside else None

    def ignores(self, name: PurePosixPath) -> bool:
        return bool(self._ask("check-ignore", "--", f"./{name}"))

    def earlier_names(self, name: PurePosixPath) -> list[PurePosixPath]:
        """The files that have since been renamed to this one, or into this folder."""
        return [old for old, new in self._renames if new.is_relative_to(name)]

    def export(self, folder: Path, suffixes: Collection[str], whole: Iterable[Path]) -> None:
        """Copy the links, the files with these suffixes, and all files at or below `whole`.

        Unlike a checkout or an archive, this runs no filter and obeys no attribute. Files of
        secrets are left out.
        """
        (folder / ".git").mkdir(parents=True)  # Makes the copy a project that links cannot leave.
        tops = [name for path in whole if (name := self.name_of(path))]
        batches: list[list[tuple[str, str, bool]]] = [[]]
        size_so_far = 0
        for entry in self._fields("ls-tree", "-r", "-l", "-z", "--full-tree", self.id):
            details, _, text = entry.partition("\t")
            (mode, kind, blob, size), name = details.split(), PurePosixPath(text)
            is_wanted = name.suffix.lower() in suffixes or any(map(name.is_relative_to, tops))
            is_wanted &= not _SECRET.search(text)
            if kind == "blob" and (is_wanted or mode == _LINK_MODE) and int(size) <= MAX_FILE_BYTES:
                if (size_so_far := size_so_far + int(size)) > _BATCH_BYTES:
                    batches, size_so_far = [*batches, []], int(size)
                batches[-1].append((text, blob, mode == _LINK_MODE))
        made: set[Path] = set()
        for batch in batches:
            request = "".join(f"{blob}\n" for _, blob, _ in batch).encode()
            stream = io.BytesIO(self._git("cat-file", "--batch", "--buffer", stdin=request))
            for file, _, is_link in batch:
                content = stream.read(int(stream.readline().split()[2]) + 1)[:-1]
                _create(folder, file, content, is_link, made)

    def _base(self, ref: str) -> str | None:
        if not self._resolve("HEAD") or _NO_COMMIT.fullmatch(ref):
            return None
        is_shallow = self._ask("rev-parse", "--is-shallow-repository") == "true"
        if not (named := self._resolve(ref)):
            if is_shallow:
                raise InputError(f"git knows no commit {ref!r} in this shallow clone; {_DEEPEN}")
            if (ancestor := _ANCESTOR.fullmatch(ref)) and self._resolve(ancestor[1]):
                return None
            raise InputError(f"git knows no commit {ref!r}; check the name, or fetch it first")
        if base := self._ask("merge-base", named, "HEAD"):
            return base
        if not is_shallow:
            raise InputError(f"{ref!r} has no commit in common with HEAD")
        # The oldest commits of a shallow clone still name their parents.
        for oldest in self._ask("rev-list", "--max-parents=0", "HEAD", "--").split():
            header = self._ask("cat-file", "commit", oldest).partition("\n\n")[0]
            if f"parent {named}" in header.split("\n"):
                return named
        raise InputError(
            f"this shallow clone does not reach back to where HEAD left {ref!r}; {_DEEPEN}"
        )

    def _resolve(self, ref: str) -> str | None:
        named = self._ask("rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}")
        return named if named.isalnum() else None

    @cached_property
    def _renames(self) -> list[tuple[PurePosixPath, PurePosixPath]]:
        options = "--cached", "-z", "--name-status", "--find-renames", "--diff-filter=R"
        fields = list(map(PurePosixPath, self._fields("diff-index", *options, self.id, "--")))
        return list(zip(fields[1::3], fields[2::3], strict=True))

    def _fields(self, *arguments: str) -> list[str]:
        return os.fsdecode(self._git(*arguments)).split("\0")[:-1]

    def _ask(self, *arguments: str) -> str:
        """The answer, or nothing if git says no."""
        return os.fsdecode(self._git(*arguments, may_fail=True)).strip()

    def _git(self, *arguments: str, stdin: bytes = b"", may_fail: bool = False) -> bytes:
        try:
            done = subprocess.run(
                ["git", *arguments], cwd=self.root, input=stdin, capture_output=True, check=False
            )
        except OSError as error:
            raise InputError(f"--since needs git, which did not run: {error.strerror}") from None
        if done.returncode and not may_fail:
            cause = done.stderr.decode(errors="replace").strip().partition("\n")[0]
            raise InputError(f"git {arguments[0]} failed: {cause}")
        return b"" if done.returncode else done.stdout


def has_staged_changes() -> bool:
    """In the repository of the current folder."""
    head = Commit("HEAD", Path())
    return bool(head._fields("diff-index", "--cached", "-z", "--name-only", head.id, "--"))


def _create(folder: Path, name: str, content: bytes, is_link: bool, made: set[Path]) -> None:
    """A commit can hold names that git itself would not check out, such as `../x`.

    `made` are the folders of earlier files, which are known to be there and inside.
    """
    path = folder / name
    parent = path.parent
    needs_check = parent not in made or os.path.lexists(path)
    if needs_check and not Path(os.path.realpath(path)).is_relative_to(folder):
        raise InputError(f"{name} leads outside the repository")
    try:
        if needs_check:
            parent.mkdir(parents=True, exist_ok=True)
            if parent.resolve().is_relative_to(folder):
                made.add(parent)
        if is_link:
            path.symlink_to(os.fsdecode(content))
        else:
            path.write_bytes(content)
    except (OSError, ValueError) as error:
        raise InputError(f"{name} cannot be copied: {type(error).__name__}") from None
