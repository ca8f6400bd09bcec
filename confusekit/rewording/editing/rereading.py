"""Whether edited files, read again, hold what the changes were meant to leave."""

from collections import Counter
from collections.abc import Iterable

from confusekit.grammar import tree
from confusekit.lexicon.words import Words, split_words
from confusekit.rewording.changes import Change
from confusekit.rewording.tree_index import TreeIndex

# An intent under "", or a slot's name and value.
_Meaning = tuple[str, str]


def is_faithful(before: TreeIndex, after: TreeIndex, changes: list[Change]) -> bool:
    """Every meaning can still be said, and the new words stand where the old ones stood.

    Where only its words give a meaning its name, as in a phrase list, that name may change.
    """
    language = before.grammar.language
    old, new = _meanings(before), _meanings(after)
    reworded = [
        (leaf, words)
        for change in changes
        for leaf, words in zip(change.leaves, change.wordings, strict=False)
    ]
    spoken = {word for leaf, _ in reworded for word in split_words(leaf.text, language)}
    lost = [name for _, name in old - new]
    if lost and (len(new) < len(old) or not _words_are_meanings(before)):
        return False
    if any(spoken.isdisjoint(split_words(name, language)) for name in lost):
        return False
    files = {leaf.position.file for leaf, _ in reworded if leaf.position}
    typed = {file: _word_counts(after.texts.get(file, ()), language) for file in files}
    return all(
        Counter(words) <= typed[leaf.position.file] for leaf, words in reworded if leaf.position
    )


def _words_are_meanings(index: TreeIndex) -> bool:
    return any(name in index.grammar.format for name in ("phrase list", "JSGF", "SRGS"))


def _meanings(index: TreeIndex) -> set[_Meaning]:
    found = {("", command.intent) for command in index.grammar.commands}
    found.update(output for command in index.grammar.commands for output in command.fixed_slots)
    lists = set()
    for node in index.nodes:
        if isinstance(node, tree.Tag):
            found.add((node.slot, node.value))
        elif isinstance(node, tree.Opaque):
            found.add((node.slot or "", node.word))
        elif isinstance(node, tree.Slot) and (node.name, id(node.values)) not in lists:
            lists.add((node.name, id(node.values)))
            found.update((node.name, value.value) for value in node.values)
    return found


def _word_counts(texts: Iterable[tree.Text], language: str) -> Counter[str]:
    words: Words = split_words(" ".join(text.text for text in texts), language)
    return Counter(words)
