"""The grammar formats. A new one is a module and a line in `FORMATS`."""

import importlib
from collections.abc import Collection
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple, Protocol, cast

from confusekit.errors import InputError
from confusekit.files import spreadsheets
from confusekit.files.nodes import unknown
from confusekit.grammar.model import Grammar, ReadOptions


class FolderClaim(NamedTuple):
    """What a format takes from a folder. No other format is shown any of it."""

    # Passed to `read` as they are: files, hidden ones too, or the folders of projects.
    read: Collection[Path] = ()
    # The project's other files. The loader neither opens nor mentions them.
    side_files: Collection[Path] = ()


class Reader(Protocol):
    """A format's module. Only the first two functions are always needed."""

    def claims(self, path: Path, text: str) -> bool:
        """Whether the file is in this format. `text` is only good for finding ASCII keywords."""

    def read(self, paths: list[Path], options: ReadOptions) -> Grammar:
        """Read all that was claimed."""

    def resembles(self, path: Path, text: str) -> bool:
        """Whether a file that would be passed over is meant as this format, so must be read."""

    def claim_folder(self, folder: Path, files: list[Path]) -> FolderClaim:
        """The projects at or below a folder that the user named. `files` are still unopened."""

    def named_source(self, name: str) -> list[Path]:
        """The files that `FORMAT:name` stands for."""


class Rank(IntEnum):
    """Of the formats that claim a file the highest reads it, and a tie is an error."""

    # Any file with the suffix would do, so in a folder it counts only if nothing else does.
    PLAIN = 0
    # Its keywords occur in other formats too.
    GENERIC = 1
    DISTINCT = 2


class Format(NamedTuple):
    # As `--input-format` takes it.
    name: str
    module: str
    suffixes: tuple[str, ...]
    rank: Rank = Rank.DISTINCT
    claims_folders: bool = False
    has_named_sources: bool = False
    # Its files name every context there is, so any other `--context` is a slip.
    lists_contexts: bool = False
    # Of the files that only `claim_folder` takes, such as code.
    side_suffixes: tuple[str, ...] = ()

    @property
    def reader(self) -> Reader:
        return cast(Reader, importlib.import_module(f"confusekit.formats.{self.module}"))


YAML = (".yaml", ".yml", ".json")
# With the data files that it opens.
PYTHON = (".py", ".csv", ".json", ".snippet")
# Of the files in Home Assistant's .storage, such as core.area_registry.
HOME_STORAGE = (
    *(".entity_registry", ".device_registry", ".area_registry", ".floor_registry"),
    *(".exposed_entities", ".config", ".pipelines"),
)
FORMATS = (
    Format("native", "native", YAML, Rank.GENERIC, lists_contexts=True),
    # Voice assistants
    Format(
        "home-assistant",
        "home_assistant.reader",
        YAML,
        claims_folders=True,
        has_named_sources=True,
        side_suffixes=HOME_STORAGE,
    ),
    Format("speech-to-phrase", "speech_to_phrase.reader", YAML),
    Format("rhasspy", "rhasspy.reader", (".ini",)),
    # Voice control of a computer
    Format(
        "talon",
        "talon.reader",
        (".talon", ".talon-list"),
        claims_folders=True,
        side_suffixes=PYTHON,
    ),
    Format("dragonfly", "dragonfly.reader", (), claims_folders=True, side_suffixes=PYTHON),
    # Bots and devices
    Format("alexa", "bots.alexa", (".json",)),
    Format("alexa-schema", "bots.alexa_schema", (".json", ".txt"), claims_folders=True),
    Format("dialogflow-es", "bots.dialogflow_es", (".json",), claims_folders=True),
    Format("dialogflow-cx", "bots.dialogflow_cx", (".json",), claims_folders=True),
    Format("lex", "bots.lex", (".json",), claims_folders=True),
    Format("rasa", "bots.rasa", YAML, claims_folders=True),
    Format("ovos", "ovos.reader", (".intent", ".entity", ".voc"), claims_folders=True),
    Format("rhino", "embedded.rhino", (".yml", ".yaml")),
    Format("esp-sr", "embedded.esp_sr", (".txt",)),
    Format("sherpa-onnx", "embedded.sherpa", (".txt",)),
    # Telephony
    Format(
        "voicexml", "voicexml.reader", (".vxml", ".xml"), claims_folders=True, lists_contexts=True
    ),
    Format("twiml", "twiml", (".xml", ".twiml"), lists_contexts=True),
    Format("jsgf", "jsgf", (".jsgf", ".jsg", ".gram")),
    Format("srgs", "srgs", (".grxml", ".xml", ".srgs", ".abnf", ".gram")),
    Format("gsl", "gsl", (".gsl", ".grammar")),
    # Lists of phrases
    Format("vosk", "vosk", (".json",), Rank.PLAIN),
    Format("table", "phrase_table", (".csv", ".tsv", ".txt", *spreadsheets.SUFFIXES), Rank.PLAIN),
    Format("phrases", "phrases", (".txt",), Rank.PLAIN),
)
SUFFIXES = frozenset(suffix for known in FORMATS for suffix in known.suffixes)
SIDE_SUFFIXES = frozenset(suffix for known in FORMATS for suffix in known.side_suffixes)


def format_named(name: str) -> Format:
    by_name = {known.name: known for known in FORMATS}
    if name.lower() not in by_name:
        cause = unknown("input format", name, by_name)
        raise InputError(cause if ";" in cause else f"{cause}; expected {', '.join(by_name)}")
    return by_name[name.lower()]


def source_format(path: Path) -> Format | None:
    """The format that offers a named source such as `home-assistant:en`, which is not a file."""
    prefix, colon, _ = path.name.partition(":")
    return next((f for f in FORMATS if colon and f.has_named_sources and f.name == prefix), None)
