import json
import random
from itertools import combinations, product

import numpy as np
import pytest

import confusekit
from confusekit import InputError, Position
from confusekit.distances.options import make_scorer
from confusekit.evaluation.metrics import THRESHOLD_RATES
from confusekit.grammar.model import Command, Grammar
from confusekit.grammar.tree import Repeat, Slot, Text, Value, spaced
from confusekit.measures.costs import Thresholds
from confusekit.rewording import rates
from confusekit.rewording.optimizing import most_distinct, optimize
from confusekit.rewording.rates import confusion_rates

MEASURES = ["fused", "plain", "articulatory", "perceptual", "hmm"]
WORDS = ["pit", "pick", "bit", "big", "gold", "hold", "cold", "on", "off", "fifteen", "fifty"]
WORDS += ["send", "end", "lend", "play", "pray", "next", "text", "go back", "go pack"]
WRITING = {"correct": ["right", "exactly"], "compose": ["write", "new message"]}


def summed_rates(scorer, phrases):
    distances = scorer.matrix(phrases, dtype=np.float32)
    table = confusion_rates(distances, scorer.measure.thresholds)
    return np.triu(table, 1).sum(dtype=np.float64)


def dropped(result):
    return [pair.a.text for pair in result.droppable]


@pytest.mark.parametrize("measure", MEASURES)
def test_no_other_wordings_or_picks_are_better(measure, monkeypatch):
    monkeypatch.setattr(rates, "_BLOCK_CELLS", 60)
    scorer = make_scorer(measure=measure)
    for seed in range(2):
        words = random.Random(seed).sample(WORDS, 12)
        candidates = {f"c{n}": words[n::4] for n in range(4)}
        result = optimize(candidates, measure=scorer.measure)
        least = min(summed_rates(scorer, way) for way in product(*candidates.values()))
        assert summed_rates(scorer, result.choice.values()) == pytest.approx(least, rel=1e-4)
        assert result.exact
        assert result.after.confusion <= result.before.confusion
        picked = most_distinct(words[:8], 3, measure=scorer.measure)
        least = min(summed_rates(scorer, way) for way in combinations(words[:8], 3))
        assert summed_rates(scorer, picked) == pytest.approx(least, rel=1e-4)


@pytest.mark.parametrize("measure", MEASURES)
def test_homophones_are_the_worst_pair_under_every_measure(measure):
    result = optimize({**WRITING, "other": "bright"}, measure=measure)
    assert result.before.closest[0].sentences == ("right", "write")
    assert result.before.closest[0].risk == "high"
    assert not {"right", "write"} <= set(result.choice.values())


@pytest.mark.parametrize("high, medium", [(0.8, 1.8), (20, 50), (0.1, 3)])
def test_the_rates_pass_through_the_measured_ones(high, medium):
    found = confusion_rates(np.float32([0, high, medium, np.inf]), Thresholds(high, medium, medium))
    assert found == pytest.approx([0.5, THRESHOLD_RATES.high, THRESHOLD_RATES.medium, 0], rel=1e-4)


@pytest.mark.parametrize("high, medium", [(0, 1), (1, 1), (0, 0)])
def test_the_rates_fall_whatever_a_calibration_says(high, medium):
    found = confusion_rates(np.float32([0, 0.5, 1, 2]), Thresholds(high, medium, medium))
    assert (np.diff(found) <= 0).all() and found[0] > found[-1]


@pytest.mark.parametrize("pin", ["right", "Right", "correct", "correct=right", ["right"]])
def test_a_pin_stays_and_its_rival_moves(pin):
    result = optimize(WRITING, pin=pin)
    assert result.choice == {"correct": "right", "compose": "new message"}
    assert [wording.pinned for wording in result.after.wordings] == [True, False]


def test_several_pins_of_one_meaning_all_stay():
    result = optimize(WRITING, pin=["right", "exactly"])
    assert [w.text for w in result.after.wordings] == ["right", "exactly", "new message"]
    assert dropped(result) == ["write"]


def test_pins_that_fit_nothing_or_too_much_are_refused():
    with pytest.raises(InputError, match="did you mean 'exactly'"):
        optimize(WRITING, pin="exactyl")
    with pytest.raises(InputError, match="fits a and b; write it NAME=WORDING"):
        optimize({"a": ["go", "start"], "b": ["leave", "go"]}, pin="go")


def test_picking_keeps_pins_and_takes_no_meaning_twice():
    candidates = {"a": ["elephant", "submarine", "photograph"], "b": ["pit"], "c": ["bit"]}
    assert list(optimize(candidates, pick=3).choice) == ["a", "b", "c"]
    assert list(optimize(candidates, pick=2, pin="bit").choice) == ["a", "c"]
    assert most_distinct(["Pit", "bit", "language"], 2, pin="pit") == ["Pit", "language"]


@pytest.mark.parametrize("k", [-1, 0, 4])
def test_an_impossible_pick_is_refused(k):
    with pytest.raises(InputError, match=f"pick must be from 1 to 3, not {k}"):
        most_distinct(["pit", "bit", "elephant"], k)


def test_dropping_leaves_every_meaning_and_no_risk_that_it_could_remove():
    scorer = make_scorer()
    for seed in range(10):
        words = random.Random(seed).sample(WORDS, 18)
        meaning = {word: f"c{n % 6}" for n, word in enumerate(words)}
        result = optimize({f"c{n}": words[n::6] for n in range(6)})
        kept, chosen = set(words) - set(dropped(result)), set(result.choice.values())
        risks = [
            {a, b}
            for a, b in combinations(words, 2)
            if meaning[a] != meaning[b] and scorer.risk(a, b) != "low"
        ]
        assert chosen <= kept < set(words)
        assert all(pair <= chosen for pair in risks if pair <= kept)
        assert all({p.a.text, p.b.text} in risks and p.b.text in kept for p in result.droppable)


def test_only_commands_that_are_active_together_compete():
    states = {"one": ["correct"], "two": ["compose"]}
    result = optimize({"intents": WRITING, "states": states})
    assert result.choice == {"correct": "right", "compose": "write"}
    assert (result.before.confusion, result.droppable) == (0, ())


def test_alternatives_are_wordings_and_filler_stays_with_them():
    intents = {"correct": "[that's] (right|exactly) [thanks]", "compose": "write"}
    result = optimize(intents)
    assert result.choice["correct"] == "[that's] exactly [thanks]"
    assert result.droppable[0].sentences == ("right", "write")
    assert result.exact


def test_the_ways_to_say_a_slot_value_are_chosen_too():
    slots = {"side": {"right": ["right", "starboard"], "log": ["write"]}}
    result = optimize({"slots": slots, "intents": {"go": "go {side}"}})
    assert result.choice["side=right"] == "starboard"


def test_a_choice_that_rests_on_a_sample_is_not_called_exact():
    grammar = {"slots": {"n": {"range": [1, 50]}}, "intents": {"wait": "(wait|pause) {n}"}}
    result = optimize(grammar)
    assert not result.exact
    assert "judged by up to 8" in result.basis.notes[0]


def test_a_wording_that_alone_takes_some_values_is_not_droppable():
    place, clash = Position("lists"), Text("right door")
    door, lamp = (Value(name, Text(name)) for name in ("door", "lamp"))

    def wordings(*bodies):
        commands = [Command("open", spaced(body), place) for body in bodies]
        return Grammar((*commands, Command("other", clash, place)), "en-us", "test")

    few, both = Slot("name", (door,)), Slot("name", (door, lamp))
    write, unlatch = Text("write"), Text("unlatch")
    assert dropped(optimize(wordings([write, both], [unlatch, both]))) == ["write {name}"]
    assert dropped(optimize(wordings([write, both], [unlatch, few]))) == []
    assert dropped(optimize(wordings([write, Repeat(both, 1, 3, place)], [unlatch, both]))) == []


def test_talon_overrides_are_no_confusion_and_no_meaning_is_lost_from_the_choice(write):
    write("g/all.talon", "go back: key(left)\nreload: key(f5)\n")
    own = "go back: key(alt-left)\nprevious page: key(alt-left)\nagain: key(f5)\n"
    write("g/fox.talon", f"app: firefox\n-\n{own}")
    result = optimize("g")
    assert result.droppable == ()
    assert sorted(result.choice.values())[0] == "again" and len(result.choice) == 4
    assert result.choice["key(f5) at g/all.talon:2"] == "reload"


def test_rules_that_recur_keep_all_their_wordings():
    rules = {"a": "go | again <b>", "b": "very <a>"}
    result = optimize({"rules": rules, "intents": {"x": "<a> home", "y": "<b> now"}})
    assert [wording.text for wording in result.before.wordings] == ["go home", "very <a> now"]
    assert (result.candidates, result.exact) == (3, False)


def test_too_many_wordings_are_refused_with_the_limit(write):
    path = write("big.yaml", "small: go\nbig: '" + "(a|b|c|d) " * 20 + "'\n")
    with pytest.raises(InputError, match=r"big.yaml:2: .* limit of 20,000 wordings"):
        optimize(path)


@pytest.mark.parametrize(
    "content, message",
    [
        ("play: [play]\nstop:\n", "c.yaml:2: the intent 'stop' has no sentences"),
        ("play: [play]\nplay: [go]\n", "c.yaml:2"),
        ("play: [play]\nstop: [halt, 你好]\n", "c.yaml:2: '你好' cannot be pronounced"),
        ("lexicons: [a.dict]\nplay: [play]\n", "c.yaml:2: unknown key 'play'"),
    ],
)
def test_a_bad_file_gets_line_and_cause(content, message, write, run):
    result = run("optimize", write("c.yaml", content))
    assert result.exit_code == 2
    assert message in result.stderr


def test_a_plain_mapping_may_name_its_language(write):
    path = write("c.yaml", "language: de\nrad: [Rad, Fahrrad]\nrat: Rat\n")
    assert optimize(path).choice == {"rad": "Fahrrad", "rat": "Rat"}
    assert list(optimize({"language": ["language", "tongue"]}).choice) == ["language"]


def test_the_command_prints_before_and_after_and_leaves_the_file(write, run):
    content = "correct: [right, exactly]\n'[b]compose': [write]\n"
    path = write("c.yaml", content)
    lines = run("optimize", path).stdout.splitlines()
    assert lines[:3] == [
        "Chosen: 2 of 3 wordings",
        '  correct  exactly  (was "right")',
        "  1 meaning with only one wording",
    ]
    assert '  "right" from correct  c.yaml:1' in lines
    assert '    high    0.00  "right" / "write"  [b]compose' in lines
    data = json.loads(run("optimize", path, "--format", "json").stdout)
    assert data["choice"] == {"correct": "exactly", "[b]compose": "write"}
    assert data["after"]["confusion"] < data["before"]["confusion"]
    assert run("optimize", path, "--output", path).exit_code == 2
    assert path.read_text() == content


def test_the_example_loses_its_closest_pairs(repository):
    result = optimize(repository / "grammars" / "candidates.yaml")
    assert result.after.confusion < result.before.confusion / 2
    worst = result.after.closest[0]
    assert worst.distance == confusekit.distance(*worst.sentences)
    assert worst.distance > result.before.closest[-1].distance


def test_the_choice_avoids_the_grammar_around_it(write):
    write("g/letter.talon-list", "list: user.letter\n-\nzip: z\nlook: l\n")
    write("g/keys.talon", "{user.letter}: key(letter)\nzone: user.zone()\nnine: key(9)\n")
    candidates = {"z": ["zone", "zip"], "l": ["line", "look"]}
    result = optimize(candidates, grammar="g")
    # The letters' present words are being replaced, and so are no rivals.
    assert result.choice == {"z": "zip", "l": "look"}
    pair = result.before.closest[0]
    assert (pair.distance, pair.b.position.file) == (0, "g/keys.talon")
    assert "zone" not in most_distinct(
        ["zone", "zombie", "lemon"], 2, grammar="g", replace="letter"
    )


def test_the_entries_of_a_list_are_wordings(write):
    path = write("letter.talon-list", "list: user.letter\n-\npit: p\nbit: b\nyank: y\n")
    result = optimize(path, pick=2)
    assert (result.candidates, result.choice["letter=y"]) == (3, "yank")


def test_a_budget_trades_errors_for_syllables():
    candidates = {"a": ["pit", "excavation"], "b": ["bit", "fragment"], "c": ["kit", "equipment"]}
    free, tight = optimize(candidates), optimize(candidates, syllables=1.4)
    assert tight.after.syllables <= 1.4 < free.after.syllables
    assert tight.before.confusion > tight.after.confusion > free.after.confusion
    trades = [(trade.syllables, trade.confusion) for trade in free.trades]
    assert (trades[0][0], trades[-1]) == (1, (free.after.syllables, free.after.confusion))
    with pytest.raises(InputError, match="shortest choice has 1 "):
        optimize(candidates, syllables=0.9)
