"""The words in which two sentences differ."""

from difflib import SequenceMatcher
from typing import TypeAlias

from confusekit.lexicon.words import WILDCARD, Words, is_opaque

Span: TypeAlias = tuple[int, int]


def masked(words: Words) -> Words:
    """With one word for all opaque ones, since any may be said as any other."""
    if "{" not in "".join(words):
        return words
    return tuple(WILDCARD if is_opaque(word) else word for word in words)


def differing_spans(a: Words, b: Words) -> list[tuple[Span, Span]]:
    """The stretches of each sentence that are left once shared words are trimmed."""
    a, b = masked(a), masked(b)
    head, tail = shared_ends(a, b)
    left, right = a[head : len(a) - tail], b[head : len(b) - tail]
    if set(left).isdisjoint(right):
        return [((head, len(a) - tail), (head, len(b) - tail))] if left or right else []
    if a > b:
        # The matcher breaks ties by side, and the spans must not depend on which is said.
        return [(other, one) for one, other in differing_spans(b, a)]
    steps = SequenceMatcher(None, left, right, autojunk=False).get_opcodes()
    return [
        ((head + i, head + j), (head + k, head + m))
        for step, i, j, k, m in steps
        if step != "equal"
    ]


def span_texts(a: Words, b: Words) -> tuple[str, str]:
    spans = differing_spans(a, b)
    if len(spans) == 1:
        return " ".join(a[slice(*spans[0][0])]), " ".join(b[slice(*spans[0][1])])
    left, right = (
        " … ".join(" ".join(words[slice(*pair[side])]) for pair in spans).strip()
        for side, words in enumerate((a, b))
    )
    return left, right


def shared_ends(a: Words | str, b: Words | str) -> tuple[int, int]:
    """The lengths of the common start, and of the common end of what is left."""
    head, tail, shorter = 0, 0, min(len(a), len(b))
    while head < shorter and a[head] == b[head]:
        head += 1
    while head + tail < shorter and a[-1 - tail] == b[-1 - tail]:
        tail += 1
    return head, tail
