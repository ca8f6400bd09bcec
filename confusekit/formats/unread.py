"""Known grammar formats that have no reader, so that each is refused by its name."""

import re
from pathlib import Path
from typing import NamedTuple

from confusekit.errors import InputError, Position

_AS_TABLE = "copy its sentences and intents into a table with the header phrase,intent"
_AS_SRGS = "write it as SRGS or JSGF"


class Unread(NamedTuple):
    name: str
    suffixes: tuple[str, ...]
    # All must be found in the file.
    marks: tuple[str, ...]
    way_round: str = _AS_TABLE
    # It often lies beside the file that it was made from, so a folder may hold it.
    is_compiled: bool = False


UNREAD = (
    Unread(
        "an MRCP message",
        (".msg", ".mrcp", ".txt"),
        (r"(?m)^([A-Z-]+ \d+ ([A-Z-]+ )?)?MRCP/\d", r"(?i)content-type"),
        "save the grammar in its body as a file of its own",
    ),
    Unread(
        "SAPI 5's own grammar format",
        (".xml", ".grxml"),
        (r"(?i)<grammar\b[^>]*\slangid\s*=|<rule\b[^>]*\stoplevel\s*=",),
        "convert it to SRGS",
    ),
    Unread("a Windows Speech Recognition macro", (".wsrmac", ".xml"), (r"<speechMacros\b",)),
    Unread(
        "a Cortana voice command definition", (".xml", ".vcd"), (r"<VoiceCommands\b", "<ListenFor")
    ),
    Unread("a VoiceAttack profile", (".vap",), ()),
    Unread("a Vocola file", (".vcl", ".vch"), (r"(?i)#\s*(global )?voice commands",)),
    Unread(
        "a Jovo model",
        (".json",),
        (r'"invocation"\s*:', r'"phrases"\s*:', r'"intents"\s*:\s*(\[\s*)?\{'),
        "give the Alexa or Dialogflow model that `jovo build` writes",
    ),
    Unread("a LUIS application", (".json",), ('"luis_schema_version"',)),
    Unread("a LUIS language understanding file", (".lu",), (r"(?m)^\s*#", r"(?m)^\s*[-*+] ")),
    Unread(
        "an Azure language understanding project",
        (".json",),
        (r'"projectKind"\s*:\s*"Conversation"',),
    ),
    Unread(
        "a Snips data set",
        (".json",),
        (r'"intents"\s*:\s*\{', r'"utterances"\s*:\s*\[\s*\{\s*"data"'),
    ),
    Unread("a Snips data set", (".yaml", ".yml"), (r"(?m)^type: *intent\b", r"(?m)^utterances:")),
    Unread(
        "a Watson Assistant skill",
        (".json",),
        ('"dialog_nodes"', '"intents"'),
        "download its intents as CSV, and give that with --column phrase=1 --column intent=2",
    ),
    Unread(
        "a Watson Assistant skill",
        (".json",),
        ('"workspace"', '"actions"', '"intents"', '"examples"'),
    ),
    Unread("a Wit.ai export", (".json",), (r'"zip-command"',)),
    Unread(
        "a Dialogflow CX agent in binary form",
        (".blob",),
        ("Default Start Flow",),
        "export the agent as a JSON package",
    ),
    Unread(
        "a Lex bot in CloudFormation",
        (".yaml", ".yml", ".json"),
        (r"""Type"?:\s*["']?AWS::Lex::Bot\b""", "SampleUtterances"),
        "export the bot from the Lex console",
    ),
    Unread(
        "a compiled Rhino context", (".rhn",), (), "export the context as YAML", is_compiled=True
    ),
    Unread("a Julius grammar", (".voca",), (r"(?m)^%",), _AS_SRGS),
    Unread("a BNF+ grammar", (".bnf",), (r"\A\s*#BNF\+",), _AS_SRGS),
    Unread("an HTK word network", (".slf", ".net"), (r"(?m)^N=\d+\s+L=\d+",), _AS_SRGS),
    Unread(
        "a Sphinx finite-state grammar",
        (".fsg",),
        (r"(?m)^FSG_BEGIN",),
        "give the JSGF that it was made from",
        is_compiled=True,
    ),
)
SUFFIXES = frozenset(
    suffix for known in UNREAD if not known.is_compiled for suffix in known.suffixes
)


def refuse_unread(path: Path, text: str) -> None:
    for known in UNREAD:
        if path.suffix.lower() in known.suffixes and all(re.search(m, text) for m in known.marks):
            cause = f"this is {known.name}, which confusekit does not read; {known.way_round}"
            raise InputError(cause, Position(str(path), 1))
