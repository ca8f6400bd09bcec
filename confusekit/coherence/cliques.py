"""Bron and Kerbosch's search for cliques. Importing networkx for it takes longer than it does."""

from collections.abc import Iterable, Iterator


def maximal_cliques(links: Iterable[tuple[str, str]]) -> Iterator[tuple[str, ...]]:
    """Each is sorted, and their order does not depend on the hash seed."""
    linked: dict[str, set[str]] = {}
    for a, b in links:
        linked.setdefault(a, set()).add(b)
        linked.setdefault(b, set()).add(a)
    # A clique, what may still join it, and what could but was tried before.
    stack: list[tuple[tuple[str, ...], set[str], set[str]]] = [((), set(linked), set())]
    while stack and linked:
        clique, open_, tried = stack.pop()
        if open_:
            _, pivot = max((len(open_ & linked[word]), word) for word in open_ | tried)
            for word in sorted(open_ - linked[pivot]):
                stack.append(((*clique, word), open_ & linked[word], tried & linked[word]))
                open_.remove(word)
                tried.add(word)
        elif not tried:
            yield tuple(sorted(clique))
