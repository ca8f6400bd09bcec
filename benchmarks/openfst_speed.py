"""Time the whole-grammar search beside OpenFst: grammar ∘ edit ∘ grammar, pruned.

Both get the same pronunciations and costs, and must find the same least distance between two
intents. Neither is timed while it compiles the grammar.
"""

from collections.abc import Iterator
from itertools import product

import numpy as np
import pynini
from timing import ROOT, Row, dictionary_words, print_rows, seconds, speedup

from confusekit import CompiledGrammar
from confusekit.automata.graph import DEAD
from confusekit.formats.loading import grammar_from_dict


def rows() -> Iterator[Row]:
    for name in "bank.yaml", "smart-home.yaml":
        yield _row(name, CompiledGrammar(ROOT / "grammars" / name))
    for intents in 10, 20:
        yield _row(f"{intents} made-up intents", _made_up(intents))


def _made_up(intents: int) -> CompiledGrammar:
    """Each intent has a verb and a noun of its own, and all share a list of as many names."""
    words = [word for word in dictionary_words(100 * intents) if word.isalpha() and len(word) < 5]
    verbs, nouns, names = (words[start : 3 * intents : 3] for start in range(3))
    templates = {
        verb: [f"[please] {verb} [the] {{name}} [{noun}]"]
        for verb, noun in zip(verbs, nouns, strict=True)
    }
    return CompiledGrammar(grammar_from_dict({"slots": {"name": names}, "intents": templates}))


def _row(name: str, compiled: CompiledGrammar) -> Row:
    search, bound = compiled.search, compiled.scorer.measure.thresholds.medium
    highest = round(bound * search.scale)
    grammar, edit = _acceptor(compiled), _edit_transducer(compiled, highest)
    least = {}

    def ours() -> None:
        found = search.within(search.roots[0], bound, compiled.limits.work)
        distances = [g.distance for g in found.groups(-1) if len(set(g.intents)) == 2]
        least["ours"] = round(distances[0] * search.scale) if distances else None

    def theirs() -> None:
        aligned = pynini.compose(pynini.compose(grammar, edit), grammar)
        cost = float(pynini.shortestdistance(aligned, reverse=True)[aligned.start()])
        aligned.prune(weight=max(highest - cost, 0))
        least["theirs"] = round(cost) if cost <= highest else None

    own, peer = seconds(ours), seconds(theirs, 1)
    if least["ours"] != least["theirs"]:
        raise SystemExit(f"{name}: the least distances differ: {least}")
    nearest = "none" if least["ours"] is None else f"{least['ours'] / search.scale:.2f}"
    size = f"{compiled.acceptor.sentence_count():,} sentences, least distance {nearest}"
    return f"{name}: {size}", f"{own * 1000:.1f} ms", f"OpenFst {peer:.2f} s", speedup(own, peer)


def _acceptor(compiled: CompiledGrammar) -> pynini.Fst:
    """The minimal acceptor of each sentence's sounds, followed by a label for its outcome."""
    acceptor, alphabet = compiled.acceptor, compiled.scorer.edits.alphabet
    first_outcome = len(compiled.search.costs.gap) + 1
    fst = pynini.Fst()
    end, start = fst.add_state(), frozenset({(acceptor.root, DEAD)})
    states, waiting = {start: fst.add_state()}, [start]
    fst.set_start(states[start]).set_final(end)

    def spell(source: int, labels: list[int], target: int) -> None:
        stops = [source, *(fst.add_state() for _ in labels[1:]), target]
        for index, label in enumerate(labels):
            fst.add_arc(stops[index], pynini.Arc(label, label, 0, stops[index + 1]))

    while waiting:
        places = waiting.pop()
        for node, after in places:
            for outcome in acceptor.graph.outcomes[node] if after == DEAD else ():
                spell(states[places], [first_outcome + outcome], end)
        for word, reached in acceptor.following(places).items():
            if (following := frozenset(reached)) not in states:
                states[following] = fst.add_state()
                waiting.append(following)
            for sounds in alphabet.encode_word(word):
                spell(states[places], [sound + 1 for sound in sounds], states[following])
    return pynini.determinize(fst).minimize().arcsort()


def _edit_transducer(compiled: CompiledGrammar, highest: int) -> pynini.Fst:
    """One state. It lacks the edits that are over the bound, and pairs only competing intents."""
    substitution, gap = compiled.search.costs
    costs = np.block([[np.full((1, 1), highest + 1), gap[None]], [gap[:, None], substitution]])
    fst = pynini.Fst()
    state = fst.add_state()
    fst.set_start(state).set_final(state)
    for said, heard in np.argwhere(costs <= highest).tolist():
        fst.add_arc(state, pynini.Arc(said, heard, int(costs[said, heard]), state))
    for (said, a), (heard, b) in product(
        enumerate(compiled.acceptor.outcomes, len(costs)), repeat=2
    ):
        if a.intent != b.intent and compiled.competition.table[a.context, b.context]:
            fst.add_arc(state, pynini.Arc(said, heard, 0, state))
    return fst.arcsort()


if __name__ == "__main__":
    print_rows(rows())
