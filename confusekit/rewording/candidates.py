"""The wordings that `optimize` chooses from."""

from collections import Counter
from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

from confusekit.errors import InputError, Position
from confusekit.files.nodes import Node, nodes_from_data, read_nodes
from confusekit.formats import native
from confusekit.formats.loading import Paths, as_paths, grammar_from_dict, load_grammar
from confusekit.grammar.context import ALWAYS, Context
from confusekit.grammar.model import Command, Grammar, Interpretation, ReadOptions
from confusekit.grammar.tree import Expression, Rule, Sequence, Slot, children, nesting_limit
from confusekit.lexicon.words import Words, is_opaque, split_words
from confusekit.rewording.derivations import is_silent
from confusekit.rewording.wordings import MAX_WORDINGS, Form, Splitter, require_few

MAX_SENTENCES = 2 * MAX_WORDINGS
# Keys that show a mapping to be a grammar, though it holds only texts and lists of texts.
_GRAMMAR_KEYS = {"intents", "lexicons", "phrase_list", "sentences"}


class Need(NamedTuple):
    """A meaning that must keep a wording, and where it is active."""

    meaning: Interpretation
    context: Context
    # The values of a list compete only with each other. Commands have 0.
    list_number: int = 0
    scope: frozenset[Hashable] = frozenset()
    # An entry of a list that is a command on its own, such as a letter of Talon's alphabet.
    is_entry: bool = False

    def __str__(self) -> str:
        return (
            "=".join(self.meaning.slots[0])
            if self.list_number or self.is_entry
            else str(self.meaning)
        )


class Candidate(NamedTuple):
    need: Need
    text: str
    sentences: tuple[Words, ...]
    position: Position
    sampled: bool
    override_key: str = ""


def load_candidates(
    source: Grammar | Paths | Mapping[str, object], language: str | None, **reading: Any
) -> Grammar:
    """Any grammar, or a plain mapping from a name to its wordings, which stands for `intents`.

    `reading` holds keywords of `load_grammar`.
    """
    reading = {key: value for key, value in reading.items() if value}
    if isinstance(source, Grammar):
        if reading:
            raise InputError(f"give {' and '.join(reading)} where the grammar is loaded")
        return source
    if isinstance(source, Mapping):
        if not (names := _as_intents(nodes_from_data(source, "<dict>"))):
            return grammar_from_dict(source, language=language, **reading)
    else:
        paths = as_paths(source)
        is_nodes = len(paths) == 1 and paths[0].suffix.lower() in (".yaml", ".yml", ".json")
        is_nodes &= "input_format" not in reading
        if not (is_nodes and (names := _as_intents(read_nodes(paths[0])))):
            return load_grammar(paths, language=language, **reading)
    if reading:
        raise names.error("slots and context need a grammar; put the names under `intents:`")
    return native.from_nodes(names, ReadOptions(language, lambda _: {}, ()))


def _as_intents(root: Node) -> Node | None:
    """The native grammar that a plain mapping stands for; `None` for anything else."""
    entries = dict(root.value) if isinstance(root.value, dict) else {}
    values = (
        item.value
        for node in entries.values()
        for item in (node.value if isinstance(node.value, list) else [node])
    )
    if not entries or _GRAMMAR_KEYS & entries.keys() or not all(isinstance(v, str) for v in values):
        return None
    # With a list of wordings, "language" is a command like any other.
    has_language = "language" in entries and isinstance(entries["language"].value, str)
    sections = {"language": entries.pop("language")} if has_language else {}
    return Node({**sections, "intents": Node(entries, root.position)}, root.position)


def list_candidates(grammar: Grammar, with_values: bool) -> list[Candidate]:
    """In the order of the files, those of one need together."""
    splitter = Splitter(grammar.language)
    found: dict[Need, dict[tuple[Words, ...], Candidate]] = {}
    count = 0

    def forms(body: Expression, position: Position) -> list[Form]:
        try:
            with nesting_limit(position):
                return splitter.wordings(body)
        except InputError as error:
            raise InputError(error.cause, position) from None

    def add(need: Need, form: Form, position: Position, override_key: str = "") -> None:
        nonlocal count
        require_few(count := count + 1, position)
        said = (_words(sentence, grammar.language) for sentence in form.sentences)
        if sentences := tuple(dict.fromkeys(filter(None, said))):
            text = " ".join(form.shown.split())
            candidate = Candidate(need, text, sentences, position, form.sampled, override_key)
            found.setdefault(need, {}).setdefault(sentences, candidate)

    def entries(slot: Slot) -> list[tuple[str, Form, Position]]:
        """Numbers are spelled by rule, so their wordings stand in no file."""
        return [
            (value.value, form, form.position)
            for value in slot.values
            for form in forms(value.spoken, grammar.commands[0].position)
            if form.position
        ]

    alone = list(map(_lone_list, grammar.commands))
    for command, slot in zip(grammar.commands, alone, strict=True):
        if slot and (all(alone) or not with_values) and (written := entries(slot)):
            for value, form, position in written:
                meaning = Interpretation(command.intent, ((slot.name, value),))
                add(Need(meaning, command.context, is_entry=True), form, position)
            continue
        for form in forms(command.body, command.position):
            meaning = Interpretation.from_outputs(
                command.intent, form.outputs + command.fixed_slots
            )
            need = Need(meaning, command.context, scope=form.scope)
            add(need, form, command.position, command.override_key)
    lists = list(splitter.lists.values()) if with_values else []
    for number, slot in enumerate(lists, 1):
        written = entries(slot)
        if len(written) > len({value for value, _, _ in written}):
            for value, form, position in written:
                meaning = Interpretation.from_outputs("", ((slot.name, value), *form.outputs))
                add(Need(meaning, ALWAYS, number, form.scope), form, position)
    candidates = [candidate for group in found.values() for candidate in group.values()]
    if not candidates:
        cause = "the grammar is empty: nothing in it can be said"
        raise InputError(cause, grammar.commands[0].position)
    sentences = sum(len(candidate.sentences) for candidate in candidates)
    if sentences > MAX_SENTENCES:
        need, group = max(found.items(), key=lambda entry: len(entry[1]))
        raise InputError(
            f"the wordings stand for {sentences:,} sentences, over the limit of {MAX_SENTENCES:,} "
            f"({need} has {len(group):,} wordings); list the candidates in a file of their own",
            next(iter(group.values())).position,
        )
    return candidates


def name_needs(candidates: list[Candidate]) -> dict[Need, str]:
    """Unique names. One meaning in several contexts or scopes is told apart by its place."""
    places: dict[Need, Position] = {}
    for candidate in candidates:
        places.setdefault(candidate.need, candidate.position)
    uses, taken = Counter(map(str, places)), Counter[str]()
    names = {}
    for need, place in places.items():
        name = f"{need} at {place}" if uses[str(need)] > 1 else str(need)
        taken[name] += 1
        names[need] = f"{name} ({taken[name]})" if taken[name] > 1 else name
    return names


def _lone_list(command: Command) -> Slot | None:
    """The slot, if a command is nothing else."""
    parts = [command.body]
    while len(parts) == 1 and isinstance(parts[0], Sequence | Rule):
        parts = [part for part in children(parts[0]) if not is_silent(part)]
    return parts[0] if len(parts) == 1 and isinstance(parts[0], Slot) else None


def _words(sentence: str, language: str) -> Words:
    chunks = (
        (chunk,) if is_opaque(chunk) and chunk[-1] == "}" else split_words(chunk, language)
        for chunk in sentence.split()
    )
    return tuple(word for chunk in chunks for word in chunk)
