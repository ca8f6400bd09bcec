"""Wordings that mean the same as an intent, a sentence or a name of the grammar."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, TypeAlias

from confusekit.compiled_grammar import Compilation
from confusekit.forecast.prior import Prior
from confusekit.grammar import tree
from confusekit.lexicon.words import Words
from confusekit.rewording.changes import Changes
from confusekit.rewording.checking import index_of
from confusekit.rewording.derivations import Derivation, derivation_of
from confusekit.rewording.editing.plain import in_case_of
from confusekit.rewording.naming import uses_of
from confusekit.rewording.replaced import Name, Replaced, names_of

Origin: TypeAlias = Literal["given", "grammar", "thesaurus", "free choice"]
_MOST_OWN, _MOST_FREE = 4, 40


class Proposal(NamedTuple):
    """`text` shows slots by name, where `words` hold one of their values."""

    text: str
    words: Words
    origin: Origin
    rank: int = 0


def proposals(replaced: Replaced) -> list[Proposal]:
    compiled = replaced.compiled
    changes, found = Changes(compiled.part(index_of)), list[Proposal]()
    for name in replaced.names:
        found += _for_name(compiled, changes, name)
    sources = [derivation_of(compiled, parsed) for parsed in replaced.sentences]
    for source in filter(None, sources):
        own = (change.result for change in changes.synonyms(source))
        found += (Proposal(" ".join(words), words, "grammar") for words in own)
        found += _for_sentence(changes, source, with_slots=False)
    for intent in replaced.intents:
        for source in _likeliest(compiled, intent):
            found += [Proposal(_template(source, source.words), source.words, "grammar")]
            found += _for_sentence(changes, source, with_slots=True)
    old = {name.words for name in replaced.names} | {words for words, _ in replaced.sentences}
    old |= {
        tuple(intent.lower().split())
        for intent in replaced.intents
        if compiled.grammar.is_phrase_list
    }
    by_text: dict[str, Proposal] = {}
    for proposal in sorted(found, key=lambda proposal: proposal.origin != "grammar"):
        if proposal.words not in old:
            by_text.setdefault(proposal.text, proposal)
    return list(by_text.values())


def _for_name(compiled: Compilation, changes: Changes, name: Name) -> Iterator[Proposal]:
    def proposal(words: Words, origin: Origin, rank: int = 0) -> Proposal:
        return Proposal(in_case_of(name.text.text.strip(), words), words, origin, rank)

    for other in compiled.part(names_of):
        if other[:2] == name[:2]:
            yield proposal(other.words, "grammar")
    for use, leaf in list(uses_of(compiled, name))[:1]:
        span = range(leaf.start, leaf.end)
        letters = [change.new for change in changes.letter_words(use, span)]
        for change in () if letters else changes.rewordings(use, span):
            if change.wordings and change.leaves == (leaf.node,):
                yield proposal(change.wordings[0], "thesaurus", change.rank)
        yield from (proposal(words, "free choice") for words in letters or _free_words(changes))


def _for_sentence(changes: Changes, source: Derivation, with_slots: bool) -> Iterator[Proposal]:
    """An intent's wordings leave the values of its slots alone."""
    letters = [change.new for change in changes.letter_words(source, range(1))]
    for change in () if letters else changes.rewordings(source, range(0)):
        if not (with_slots and change.outputs):
            text = _template(source, change.result) if with_slots else " ".join(change.result)
            yield Proposal(text, change.result, "thesaurus", change.rank)
    if not source.meaning.slots:
        yield from (Proposal(w[0], w, "free choice") for w in letters or _free_words(changes))


def _free_words(changes: Changes) -> list[Words]:
    """Only who chains commands, as in Talon, learns words that say nothing of what they do."""
    if not any(command.leads_chain for command in changes.index.grammar.commands):
        return []
    words = sorted(changes.thesaurus.short_words, key=lambda word: abs(len(word) - 5))
    return [(word,) for word in words[: 4 * _MOST_FREE : 4]]


def _likeliest(compiled: Compilation, intent: str) -> list[Derivation]:
    """A few wordings of the intent that differ in more than their slots' values."""
    said, found = compiled.part(Prior).of_intent(intent), dict[str, Derivation]()
    for words in sorted(said, key=lambda words: (-said[words].probability, words))[:200]:
        parses = [parse for parse in compiled.parses(words) if parse.outcome.intent == intent]
        if parses and (source := derivation_of(compiled, (words, parses[0]))):
            found.setdefault(_template(source, words), source)
            if len(found) == 2 * _MOST_OWN:
                break
    # One that only adds words to another, such as "please", is no wording of its own.
    sets = {text: set(text.split()) for text in found}
    return [found[text] for text in found if not any(other < sets[text] for other in sets.values())]


def _template(source: Derivation, words: Words) -> str:
    """The words, with a slot's name for each value that the source has."""
    values: dict[tuple[int, int], list[str]] = {}
    slots = {}
    for leaf in source.leaves:
        path = source.steps[leaf.number].path
        for depth, node in enumerate(path):
            if isinstance(node, tree.Slot):
                extent = source.extent(leaf.number, depth)
                values.setdefault(extent, []).extend(source.words[leaf.start : leaf.end])
                slots[extent] = node.name
                break
    text = f" {' '.join(words)} "
    for extent, said in values.items():
        text = text.replace(f" {' '.join(said)} ", f" {{{slots[extent]}}} ", 1)
    return text.strip()
