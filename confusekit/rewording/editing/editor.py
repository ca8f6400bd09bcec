"""Turns a change of the tree into edits of the file that holds its words."""

import re
from pathlib import Path

from confusekit.errors import InputError
from confusekit.files.text import read_bytes
from confusekit.grammar.tree import Text
from confusekit.rewording.changes import Change
from confusekit.rewording.editing.brackets import Rules, TalonCommands, TalonList
from confusekit.rewording.editing.draft import Draft
from confusekit.rewording.editing.plain import Edits, Syntax
from confusekit.rewording.editing.xml_files import Xml
from confusekit.rewording.editing.yaml_files import Yaml
from confusekit.rewording.tree_index import TreeIndex

# Each syntax with its suffixes, and the formats in which they stand for it.
_SYNTAXES: tuple[tuple[type[Syntax], str, tuple[str, ...]], ...] = (
    (Yaml, ".yaml .yml", ("native", "Home Assistant")),
    (Syntax, ".txt .csv .tsv", ("phrase list",)),
    (TalonCommands, ".talon", ("Talon",)),
    (TalonList, ".talon-list", ("Talon",)),
    (Rules, ".jsgf .jsg .gram .abnf .srgs", ("JSGF", "SRGS", "VoiceXML")),
    (Xml, ".grxml .xml .srgs .gram .vxml", ("SRGS", "VoiceXML")),
)
_SECTIONS = re.compile(r"^expansion_rules:|^lists:(?s:.*)^\s+values:", re.M)


class Editor:
    """Reads each file once. `drafts` are files with earlier edits."""

    def __init__(self, index: TreeIndex, drafts: dict[str, Draft] | None = None) -> None:
        self.index, self.drafts = index, dict(drafts or {})
        self._syntaxes: dict[str, Syntax | None] = {}

    def can_edit(self) -> bool:
        return any(map(self._syntax, self.index.texts))

    def edits(self, change: Change) -> Edits:
        """None if the change has to be made by hand."""
        position = change.leaves[0].position if change.leaves else None
        if not position or not position.line or not (syntax := self._syntax(position.file)):
            return ()
        leaf = change.leaves[0]
        if change.kind == "require":
            return syntax.require(leaf)
        if change.kind == "drop":
            return syntax.drop(leaf) if type(syntax) is not Syntax or self._is_alone(leaf) else ()
        values = {value.strip(): value for _, value in change.outputs}
        parts = [
            syntax.reword(leaf, words, values.get(leaf.text.strip()))
            for leaf, words in zip(change.leaves, change.wordings, strict=False)
        ]
        return tuple(edit for part in parts for edit in part) if all(parts) else ()

    def _is_alone(self, leaf: Text) -> bool:
        """A row of a table may hold several wordings."""
        file, line, _ = leaf.position or ("", 0, 0)
        return (
            sum(t.position is not None and t.position.line == line for t in self.index.texts[file])
            == 1
        )

    def _syntax(self, file: str) -> Syntax | None:
        if file not in self._syntaxes:
            self._syntaxes[file] = self._open(file)
        return self._syntaxes[file]

    def _open(self, file: str) -> Syntax | None:
        grammar, path = self.index.grammar, Path(file)
        fitting = [
            syntax
            for syntax, suffixes, formats in _SYNTAXES
            if path.suffix.lower() in suffixes.split()
            and any(name in grammar.format for name in formats)
        ]
        is_foreign = file in grammar.built_in_files or file in grammar.managed_files
        if is_foreign or not fitting or not path.is_file():
            return None
        if file not in self.drafts:
            try:
                self.drafts[file] = Draft(file, read_bytes(path))
            except (InputError, UnicodeError):
                return None
        has_commands = any(command.position.file == file for command in grammar.commands)
        if fitting[0] is Yaml and not (has_commands or _SECTIONS.search(self.drafts[file].text)):
            return None  # The values of `--slots` only describe names that live elsewhere.
        is_xml = self.drafts[file].text.lstrip().startswith("<")
        return fitting[-1 if is_xml else 0](self.drafts[file])
