"""Time `check --since` on one-line changes to talonhub/community, which CONFUSEKIT_TALON names."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from timing import ROOT, Row, confusekit, print_rows

_BROWSER = "tags/browser/browser.talon"
# The file, and a text in it with its replacement.
CHANGES = {
    "a new command": (_BROWSER, "show cache:", "tab clothes: app.tab_other()\nshow cache:"),
    "a deleted command": (_BROWSER, "show history: browser.show_history()\n", ""),
    "a reworded capture": ("core/edit/edit_command_actions.py", "> format", "> form at"),
    "a renamed website": ("core/websites_and_search_engines/website.talon-list", "gmail:", "mail:"),
    "a renamed letter": ("core/keys/letter.talon-list", "bat:", "bad:"),
}


def rows(talon: Path) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(shutil.copytree(talon, Path(folder, "talon"), ignore=lambda *_: [".git"]))
        _commit(copy)
        for name, (file, old, new) in CHANGES.items():
            text = (copy / file).read_text()
            if old not in text:
                raise SystemExit(f"{file} no longer holds {old!r}")
            (copy / file).write_text(text.replace(old, new, 1))
            own = confusekit("check", copy, "--since", "HEAD", repeats=2)
            (copy / file).write_text(text)
            yield f"`check --since`, talonhub/community with {name}", str(own), "", ""


def _commit(folder: Path) -> None:
    git = "git", "-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid"
    for arguments in ("init", "-q"), ("add", "--all"), ("commit", "-qm", "Start"):
        subprocess.run([*git, *arguments], cwd=folder, check=True)


if __name__ == "__main__" and (checkout := os.environ.get("CONFUSEKIT_TALON")):
    confusekit("check", ROOT / "grammars" / "smart-home.yaml", repeats=1)  # Compiles the kernels.
    print_rows(rows(Path(checkout)))
