"""The rules, and how serious each is unless the settings say otherwise."""

from typing import Literal, NamedTuple, TypeAlias, cast, get_args

from confusekit.errors import InputError, Position
from confusekit.files.nodes import unknown

Severity: TypeAlias = Literal["error", "warning", "off"]


class Rule(NamedTuple):
    severity: Severity
    summary: str
    advice: str


_REWORD = "Reword one side, keep the two from being active at once, or accept the pair."

RULES = {
    "same-text": Rule("error", "One text has two meanings", _REWORD),
    "homophones": Rule("error", "Two meanings are pronounced the same", _REWORD),
    "sounds-alike": Rule("error", "Two meanings sound alike", _REWORD),
    "numbers-alike": Rule(
        "error",
        "Two numbers of a slot sound alike",
        "Narrow the range, or have the dialogue confirm the number and turn this rule down.",
    ),
    "chain": Rule("error", "A command sounds like two others in a row", _REWORD),
    "guessed-pronunciation": Rule(
        "warning",
        "A word is in no lexicon",
        "Correct the spelling, or give the word's phones in a lexicon.",
    ),
    "slot-without-values": Rule(
        "warning",
        "A slot has no values, so its words were not checked",
        "Supply the values with --slots or the slots setting.",
    ),
    "incomplete-search": Rule(
        "error",
        "The search stopped below the threshold",
        "Lower the threshold, or check one context at a time.",
    ),
    "unused-entry": Rule(
        "warning",
        "An accepted pair or a baseline entry matches nothing",
        "Remove the accepted pair, or run with --update-baseline.",
    ),
}


def parse_severity(rule: str, text: str, position: Position | None = None) -> Severity:
    if rule not in RULES:
        raise InputError(unknown("rule", rule, RULES), position)
    if text.lower() not in get_args(Severity):
        raise InputError(unknown("severity", text, get_args(Severity)), position)
    return cast(Severity, text.lower())
