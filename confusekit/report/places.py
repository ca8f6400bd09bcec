"""Names a grammar and the places in it as its owner knows them."""

from itertools import takewhile
from pathlib import Path, PurePath

from confusekit.errors import Position
from confusekit.figures import counted
from confusekit.results import Finding, GrammarSummary


def own_root(grammar: GrammarSummary) -> PurePath:
    """The user's one file, or the folder that holds them all."""
    files = _own_files(grammar)
    levels = zip(*(PurePath(file).parts for file in files), strict=False)
    shared = [names[0] for names in takewhile(lambda names: len(set(names)) == 1, levels)]
    # A program's hidden folder, such as Home Assistant's .storage, is not what the user named.
    hidden = (n for n, name in enumerate(shared[-2:], len(shared[:-2])) if name[0] == ".")
    if files <= grammar.managed_files.keys():
        shared = shared[: next(hidden, None)]
    return PurePath(*shared)


def _own_files(grammar: GrammarSummary) -> set[str]:
    return {*grammar.files, *grammar.managed_files} - grammar.built_in_files.keys()


def grammar_name(grammar: GrammarSummary) -> str:
    if (root := own_root(grammar)).name:
        return str(root)
    here, own = Path.cwd(), [Path(file).resolve() for file in _own_files(grammar)]
    if grammar.built_in_files and own and here.name and all(here in f.parents for f in own):
        return here.name
    names = {grammar.built_in_files.get(file, file) for file in grammar.files}
    return names.pop() if len(names) == 1 else counted(len(grammar.files), "file")


def place(position: Position, grammar: GrammarSummary) -> str:
    """A built-in file goes by its short name, since nobody will open it."""
    return grammar.built_in_files.get(position.file) or str(position)


def instructions(finding: Finding, grammar: GrammarSummary) -> list[str]:
    """How to change each side that is written in a program's own file, if no remedy says."""
    sides: dict[str, dict[str, None]] = {}
    said = finding.remedies[0].text if finding.remedies else ""
    for side, words in zip((finding.a, finding.b), finding.spans, strict=True):
        if words and (how := grammar.managed_files.get(side.file)):
            sides.setdefault(how, {})[f'"{words}"'] = None
    return [f"for {' or '.join(names)}, {how}" for how, names in sides.items() if how not in said]
