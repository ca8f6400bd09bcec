"""The acceptor and its search against listing every sentence of random grammars."""

import random
from collections import Counter, defaultdict
from itertools import permutations, product

import numpy as np
import pytest

import confusekit
from confusekit.automata import composition as co
from confusekit.automata import subsets
from confusekit.automata.pair_search import PairSearch
from confusekit.compiled_grammar import Compilation, no_progress
from confusekit.confusions import candidates, pipeline
from confusekit.confusions.describe import intents_of
from confusekit.confusions.group import group
from confusekit.confusions.spans import masked
from confusekit.confusions.verify import verify
from confusekit.errors import InputError, Position
from confusekit.formats.loading import grammar_from_dict
from confusekit.grammar import tree
from confusekit.grammar.context import ALWAYS, Condition, Context
from confusekit.grammar.matching import match_sentence
from confusekit.grammar.model import Command, Grammar, Interpretation
from confusekit.grammar.sampling import sample_sentences
from confusekit.grammar.tree import RECURSION_DEPTH, most_repeats
from confusekit.lexicon.words import split_words

WORDS = split_words(
    "a an the to two on off light night eight ate phone hide side ice cream i scream in pit pick"
)
HERE = Position("random", 1)


def random_grammar(seed):
    rng = random.Random(seed)

    def text():
        return tree.Text(" ".join(rng.choices(WORDS, k=rng.choice([1, 1, 2]))))

    lists = [
        tuple(tree.Value(f"v{rng.randrange(4)}", text()) for _ in range(rng.randint(2, 3)))
        for _ in range(2)
    ]

    def expression(depth):
        kind = rng.randrange(12) if depth else 0
        parts = (expression(depth - 1) for _ in range(2))
        match kind:
            case 2:
                return tree.Choice(tuple(parts))
            case 3:
                return tree.optional(next(parts))
            case 4 | 5:
                return tree.Slot(rng.choice("xxy"), rng.choice(lists))
            case 6:
                return tree.Permutation(tuple(parts), HERE)
            case 7:
                return tree.Repeat(next(parts), rng.randint(0, 1), rng.choice([2, None]), HERE)
            case 8:
                return tree.Sequence(
                    (
                        tree.Slot("y", lists[0]) if seed % 2 else text(),
                        tree.optional(tree.Text("s")),
                    )
                )
            case 9:
                return tree.Sequence(
                    (tree.Tag(rng.choice("xy"), f"v{rng.randrange(4)}"), next(parts))
                )
            case 10:
                rule = tree.Rule("r", HERE)
                rule.body = tree.Choice((text(), tree.spaced(rng.sample([rule, text()], 2))))
                return rule
            case 11 if rng.random() < 0.4:
                return tree.Opaque(rng.choice(["w", None]), HERE)
        return text()

    contexts = [ALWAYS, *(Context.any_of([Condition("state", state)]) for state in "pq")]
    commands = tuple(
        Command(
            f"i{rng.randrange(3)}",
            tree.spaced([expression(2) for _ in range(rng.randint(1, 2))]),
            HERE,
            (("x", "v0"),) if rng.random() < 0.15 else (),
            rng.choice(contexts),
        )
        for _ in range(rng.randint(2, 4))
    )
    return Grammar(commands, "en-us", "random")


def expand(node, open_rules=()):
    """Every (text, marks) of a node."""

    def joined(items):
        for parts in product(*(expand(item, open_rules) for item in items)):
            yield "".join(text for text, _ in parts), sum((marks for _, marks in parts), ())

    match node:
        case tree.Text():
            yield node.text, ()
        case tree.Tag():
            yield "", ((node.slot, node.value),)
        case tree.Opaque():
            yield f" {node.word} ", ((node.slot, node.word),) if node.slot else ()
        case tree.Sequence():
            yield from joined(node.items)
        case tree.Choice():
            yield from (found for item in node.items for found in expand(item, open_rules))
        case tree.Slot():
            for value in node.values:
                yield from joined([value.spoken, tree.Tag(node.name, value.value)])
        case tree.Permutation():
            for order in permutations(node.items):
                yield from joined(tree.spaced(order).items)
        case tree.Repeat():
            for count in range(node.minimum, most_repeats(node) + 1):
                yield from joined(tree.spaced([node.item] * count).items)
        case tree.Rule() if open_rules.count(node) < RECURSION_DEPTH:
            yield from expand(node.body, (*open_rules, node))


def listed(grammar):
    return list(
        dict.fromkeys(
            (
                tuple(text.split()),
                Interpretation.from_outputs(command.intent, marks + command.fixed_slots),
                command.context,
            )
            for command in grammar.commands
            for text, marks in expand(command.body)
            if text.strip()
        )
    )


def small_grammars(seeds, most=250):
    for seed in seeds:
        try:
            compiled = Compilation(random_grammar(seed))
        except InputError:
            continue
        if compiled.acceptor.sentence_count() <= most:
            yield seed, compiled, listed(compiled.grammar)


def test_the_acceptor_the_matcher_and_the_sampler_agree_with_the_tree():
    for seed, compiled, rows in small_grammars(range(120)):
        meanings = {row[:2] for row in rows}
        sentences = list(compiled.acceptor.sentences())
        assert sentences == sorted({words for words, _ in meanings}), seed
        assert meanings == {(s, r.interpretation) for s in sentences for r in compiled.parses(s)}, (
            seed
        )
        for words in sentences[:10]:
            for reading in compiled.parses(words):
                assert compiled.match(words, reading).interpretation == reading.interpretation, seed
        for text, meaning in sample_sentences(compiled.grammar, 10, seed):
            assert (tuple(text.split()), meaning) in meanings, seed
            assert "{" in text or meaning in [
                m.interpretation for m in match_sentence(compiled.grammar, text)
            ], seed


def test_no_closer_pair_exists():
    checked = 0
    for seed, compiled, rows in small_grammars(range(1000, 1200)):
        distances = compiled.scorer.matrix([words for words, _, _ in rows])
        meets = {
            pair: pair[0].meets(pair[1]) for pair in product({row[2] for row in rows}, repeat=2)
        }
        rivals = np.array([[a[1] != b[1] and meets[a[2], b[2]] for b in rows] for a in rows])
        expected = distances[rivals].min(initial=np.inf)
        found = pipeline.closest(compiled, 1, lambda c: c.is_reversible, no_progress).confusions
        assert min((c.distance for c in found), default=np.inf) == pytest.approx(expected), seed
        checked += 0 < expected < np.inf
    assert checked > 80


def aligned(search, bound, room=100_000, in_a_row=np.inf):
    """The least cost of each two sentences that the product's links spell."""
    roots = search.roots[0]._replace(limit_in_a_row=in_a_row / search.scale)
    outcomes = search.acceptor.graph.outcomes
    product = search.product(roots, bound / search.scale, room, 10**9)
    if product.counts[subsets.FULL]:
        return None
    pairs, links, runs = (table.tolist() for table in product[:3])

    def words(run):
        return (*words(runs[run][0]), search.tokens[runs[run][1]].word) if run else ()

    reached, found = defaultdict(dict, {co.START: {((), ()): 0}}), {}
    for source, target, cost, left, right in links:
        if pairs[source][:2] == pairs[source][2:4]:
            # From one place, a link stands for its mirror image too.
            for (a, b), spent in list(reached[source].items()):
                reached[source][b, a] = min(spent, reached[source].get((b, a), spent))
        for (a, b), spent in reached[source].items() if target != co.END else ():
            longer, total = (a + words(left), b + words(right)), spent + cost
            if total < reached[target].get(longer, bound + 1):
                reached[target][longer] = total
                a, a_after, b, b_after = pairs[target][:4]
                if outcomes[a] and outcomes[b] and not (a_after or b_after):
                    both = frozenset(map(masked, longer))
                    found[both] = min(total, found.get(both, total))
    return found


def test_the_product_aligns_every_two_sentences_within_its_bound():
    compared = 0
    for seed, compiled, _ in small_grammars(range(3000, 3100), most=80):
        sentences, search = compiled.sentences, compiled.search
        costs = np.rint(compiled.scorer.matrix(sentences) * search.scale)
        expected = {
            frozenset((masked(sentences[a]), masked(sentences[b]))): costs[a, b]
            for a, b in np.argwhere(costs <= 220)
        }
        assert aligned(search, 220) == expected, seed
        compared += len(expected) - len(sentences)
    assert compared > 500


def test_a_lower_bound_on_values_in_a_row_spares_every_other_pair():
    spared = left_out = 0
    for seed in range(25):
        chooser = random.Random(seed)
        values = [" ".join(chooser.sample(WORDS, chooser.choice((1, 1, 2)))) for _ in range(4)]
        before, after = chooser.sample(WORDS, 2)
        template = f"[{before}] {{w}} [{{w}}] [{after}]"
        grammar = grammar_from_dict(
            {"slots": {"w": sorted(set(values))}, "intents": {"say": [template]}}
        )
        compiled = Compilation(grammar)
        singles = {
            tuple(" ".join(parts).split()) for parts in product(("", before), values, ("", after))
        }
        doubles = {
            tuple(" ".join(parts).split())
            for parts in product(("", before), values, values, ("", after))
        }
        every = aligned(compiled.search, 200, room=1_000_000)
        found = aligned(compiled.search, 200, room=1_000_000, in_a_row=60)
        for both, cost in every.items():
            if cost <= 60 or both & singles:
                assert found.get(both) == cost, (seed, both)
                spared += cost > 60 and bool(both & doubles)
            else:
                assert found.get(both, cost) >= cost, (seed, both)
                left_out += found.get(both) != cost
    assert spared > 500
    assert left_out > 50


def test_a_product_without_room_says_so():
    grammar = grammar_from_dict({"slots": {"w": list(WORDS)}, "intents": {"say": ["{w} [{w}]"]}})
    search = Compilation(grammar).search
    assert aligned(search, 50)
    assert aligned(search, 50, room=20) is None
    assert aligned(search, 2000) is None


def test_composing_and_listing_give_the_same_confusions_and_causes():
    def identities(compiled, confusions):
        """Which of two equal words counts as shared depends on the example: ignore order."""
        found = set()
        for c in confusions:
            a, b = Counter(masked(c.a.words)), Counter(masked(c.heard))
            words = frozenset((frozenset(a - b), frozenset(b - a)))
            found.update((words, intents) for intents in intents_of(compiled, c))
        return found

    def only_adds_to(longer, shorter):
        return longer[1] == shorter[1] and frozenset().union(*longer[0]) > frozenset().union(
            *shorter[0]
        )

    def causes(compiled, confusions):
        return {frozenset(c.words for c in cause) for cause in group(compiled, confusions)}

    compared, equal, unequal, coverage = 0, 0, 0, candidates.Coverage()
    for seed, compiled, rows in small_grammars(range(2000, 2300), most=150):
        if len({masked(words) for words, _, _ in rows}) < len(rows):
            continue  # Of a text with two meanings, the search tries the shortest example only.
        by_listing = list(verify(compiled, candidates.listed(compiled, 1.7, coverage), coverage))
        roots = [compiled.search.roots[0]._replace(limit=1.7)]
        search = PairSearch(compiled.acceptor, compiled.scorer.edits, roots)
        by_search = pipeline.within(compiled, search, no_progress)
        found, expected = (
            identities(compiled, by_search.confusions),
            identities(compiled, by_listing),
        )
        assert found <= expected, seed
        assert all(any(only_adds_to(c, cause) for cause in found) for c in expected - found), seed
        equal += found == expected
        unequal += found != expected
        assert causes(compiled, by_listing[::-1]) == causes(compiled, by_listing), seed
        for confusion in by_search.confusions:
            example = confusion.a.words, confusion.heard
            assert compiled.scorer.distance(*example) <= confusion.distance + 1e-9, seed
        compared += len(by_search.confusions)
    assert compared > 500 and unequal < equal / 20


def test_a_pair_planted_among_a_trillion_sentences_is_found():
    colours = "(orange|purple|yellow|silver|crimson|magenta|turquoise|chocolate|vanilla|emerald)"
    row = " ".join([colours] * 6)
    intents = {
        "fetch": [f"fetch {row} basket {row}", f"bring {row} pick {row}"],
        "remove": [
            f"eliminate {row} {row}",
            "bring " + "yellow silver " * 3 + "pit" + " crimson" * 6,
        ],
    }
    report = confusekit.analyze(grammar_from_dict({"intents": intents}), top=1, sort="distance")
    assert report.grammar.sentences == 3 * 10**12 + 1
    assert report.exact
    assert report.findings[0].spans == ("pick", "pit")
    assert report.findings[0].distance == confusekit.distance("pick", "pit")


def test_the_order_of_a_repeated_slot_is_part_of_the_meaning():

    def command(word, *values):
        return Command(
            "dial", tree.spaced([tree.Text(word), *(tree.Tag("digit", v) for v in values)]), HERE
        )

    grammar = Grammar(
        (command("pick", "a", "b"), command("pit", "b", "a"), command("pip", "a", "b")), "en-us", ""
    )
    assert {
        pair
        for f in confusekit.analyze(grammar, sort="distance").findings
        for pair in (f.spans, *f.family)
    } == {
        ("pick", "pit"),
        ("pip", "pit"),
    }


def test_a_command_that_sounds_like_two_chained_ones_is_found():
    def commands(*texts, ends_chain=True):
        return tuple(
            Command(text, tree.Text(text), HERE, (), ALWAYS, True, ends_chain) for text in texts
        )

    chaining = Grammar(commands("phones hide", "phone", "side", "volume"), "en-us", "")
    chain = next(f for f in confusekit.analyze(chaining).findings if f.kind == "chain")
    assert (chain.a.text, chain.b.text, chain.b.intent) == (
        "phones hide",
        "phone side",
        "phone + side",
    )
    anchored = Grammar(
        commands("phones hide", "phone") + commands("side", ends_chain=False), "en-us", ""
    )
    assert "phone side" not in [f.b.text for f in confusekit.analyze(anchored).findings]


def test_a_spent_budget_is_reported_with_the_distance_reached():
    grammar = grammar_from_dict(
        {"slots": {"n": {"range": [1, 900]}}, "intents": {"set": ["set {n}"]}}
    )
    whole = confusekit.analyze(grammar, top=400, sort="distance")
    limits = confusekit.SearchLimits(work=2_000_000)
    partial = confusekit.analyze(grammar, top=400, sort="distance", limits=limits)
    assert partial.bounds.budget_exhausted
    assert partial.bounds.distance < whole.bounds.distance
    reached = [f.cause for f in whole.findings if f.distance <= partial.bounds.distance]
    assert [f.cause for f in partial.findings] == reached
