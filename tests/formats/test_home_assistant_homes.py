"""What sentences mean in a known home, and which reading of a text Home Assistant takes."""

import pytest

from confusekit import analyze, load_grammar, match_sentence
from confusekit.grammar.tree import Slot, Text, nodes_under

HOME = {
    "name": {
        "Den Stereo": {"domain": "media_player", "area": "Den", "aliases": ["stereo"]},
        "Attic Stereo": {"domain": "media_player", "area": "loft", "aliases": ["stereo"]},
        "Globe": {"domain": "light", "area": "Den"},
        "Globe Lamp": {"domain": "light", "area": "Den"},
        "Bulb": {"domain": "light", "area": "Attic"},
        "Yard Gate": {"domain": "cover", "device_class": "gate"},
    },
    "area": {
        "Den": {"floor": "Downstairs"},
        "Attic": {"floor": "Upstairs", "aliases": ["loft"]},
        "Yard": {"floor": "Downstairs"},
    },
    "floor": ["Downstairs", "Upstairs"],
}


def taken(grammar, sentence):
    """The meanings that no reading of a higher priority overrides."""
    matches = match_sentence(grammar, sentence)
    top = max((match.command.context.priority for match in matches), default=0)
    return sorted({str(m.interpretation) for m in matches if m.command.context.priority == top})


@pytest.fixture(scope="module")
def english():
    return load_grammar("home-assistant:en", slots=HOME)


@pytest.mark.parametrize(
    ("sentence", "meaning"),
    [
        ("turn on the bulb in the attic", "HassTurnOn(name=Bulb)"),
        ("turn on the bulb in the upstairs", "HassTurnOn(name=Bulb)"),
        ("turn on the bulb in the den", None),
        ("turn on the bulb in the downstairs", None),
        ("turn off the stereo in the loft", "HassTurnOff(name=Attic Stereo)"),
        ("turn off the stereo", "HassTurnOff(name=stereo)"),
        ("turn on the lights in the attic", "HassTurnOn(name=Bulb)"),
        ("turn on the lights in the den", "HassTurnOn(area=Den, domain=light)"),
        ("light up the downstairs", "HassTurnOn(area=Den, domain=light)"),
        ("turn on the lights", "HassTurnOn(area=here, domain=light)"),
        ("pause the music in the den", "HassMediaPause(name=Den Stereo)"),
        ("open the gate in the yard", "HassTurnOn(name=Yard Gate)"),
        ("open the gates", "HassTurnOn(name=Yard Gate)"),
        ("open the gate in the den", "HassTurnOn(area=Den, device_class=gate, domain=cover)"),
        ("open the den blinds", "HassTurnOn(area=Den, device_class=blind, domain=cover)"),
        ("open the yard gate in the den", "HassTurnOn(area=Den, name=Yard Gate)"),
        ("turn on the globe lamp", "HassTurnOn(name=Globe Lamp)"),
        ("turn on the globe light", "HassTurnOn(name=Globe)"),
        ("vacuum the den", "HassVacuumCleanArea(area=Den)"),
        ("who made you", "HassRespond(response=creator)"),
    ],
)
def test_a_sentence_means_the_devices_that_it_reaches(english, sentence, meaning):
    assert taken(english, sentence) == ([meaning] if meaning else [])


def test_what_the_home_lacks_is_seldom_said(english):
    def weight(sentence):
        return max(match.command.weight for match in match_sentence(english, sentence))

    assert weight("turn on the fans") < 0.1 < weight("turn on the lights")
    assert weight("mow the lawn") < 0.1 < weight("set a timer for five minutes")
    (match,) = match_sentence(english, "open the den blinds")
    slots = [node for node in nodes_under([match.command.body]) if isinstance(node, Slot)]
    weights = {value.value: value.weight for slot in slots for value in slot.values}
    assert weights["blind"] < 0.1 < weights["Yard Gate"]


def test_a_name_without_a_domain_may_be_any_kind_of_device():
    grammar = load_grammar(
        "home-assistant:en", slots={"name": ["gadget"], "area": ["den"], "floor": ["top"]}
    )
    assert min(command.weight for command in grammar.commands) == 1
    assert taken(grammar, "turn on the den lights") == ["HassTurnOn(area=den, domain=light)"]


def test_a_compound_and_its_parts_name_one_device():
    home = {"name": {"Hoftor": {"domain": "cover", "device_class": "gate"}}, "area": ["Hof", "Bad"]}
    grammar = load_grammar("home-assistant:de", slots=home | {"floor": ["Keller"]})
    assert taken(grammar, "Hoftor auf") == ["HassTurnOn(name=Hoftor)"]
    assert taken(grammar, "Hof Tor auf") == ["HassTurnOn(name=Hoftor)"]
    assert taken(grammar, "Lichtern ein") == ["HassTurnOn(area=here, domain=light)"]


@pytest.fixture
def custom(write):
    def make(rest="", **intents):
        blocks = "".join(f"  {k}: {{data: [{{sentences: ['{v}']}}]}}\n" for k, v in intents.items())
        return write("custom_sentences/en/mine.yaml", f"intents:\n{blocks}{rest}")

    return make


def test_a_custom_intent_may_send_a_device_to_any_area(custom):
    grammar = load_grammar(custom(Carry="take {name} to {area}"), slots=HOME)
    assert taken(grammar, "take bulb to den") == ["Carry(area=Den, name=Bulb)"]


@pytest.mark.parametrize("step", [1, -1])
def test_custom_rules_and_sentences_win_in_either_order(custom, step):
    path = custom("expansion_rules: {clean: hoover}", Tidy="<clean> up", Day="what is the date")
    grammar = load_grammar([path, "home-assistant:en"][::step], slots=HOME)
    assert taken(grammar, "hoover up") == ["Tidy"]
    assert taken(grammar, "hoover the den") == ["HassVacuumCleanArea(area=Den)"]
    assert taken(grammar, "vacuum up") == []
    assert len({m.interpretation for m in match_sentence(grammar, "what is the date")}) == 2
    assert taken(grammar, "what is the date") == ["Day"]


def test_a_custom_list_extends_the_built_in_one(custom, write):
    write("custom_sentences/en/more.yaml", "lists: {color: {values: [teal]}}")
    path = custom("lists: {color: {values: [blew]}}", Dye="dye it {color}")
    assert taken(load_grammar(path), "dye it teal") == ["Dye(color=teal)"]
    assert {"blew", "blue"} in [set(finding.spans) for finding in analyze(path).findings]


def test_yaml_booleans_are_one_value_unless_quoted(custom):
    values = "[{in: a, out: yes}, {in: b, out: On}, {in: c, out: 'on'}, {in: d, out: off}, on]"
    grammar = load_grammar(custom(f"lists: {{v: {{values: {values}}}}}", Set="set {v}"))
    found = [taken(grammar, f"set {word}")[0] for word in ("a", "b", "c", "d", "on")]
    assert found == [f"Set(v={value})" for value in ("true", "true", "on", "false", "on")]


def test_a_name_takes_a_text_from_a_sentence_without_one(custom):
    path = custom(Named="start {name}", Fixed="start bulb", Other="start globe now")
    assert [f.spans for f in analyze(path, slots=HOME).findings if f.kind == "same-text"] == []
    assert taken(load_grammar(path, slots=HOME), "start bulb") == ["Named(name=Bulb)"]


def test_each_word_of_a_template_knows_its_column(custom):
    path = custom("expansion_rules:\n  it: it [all]", A="it <it> (it|dim it) {name} (it;up[s])")
    lines = path.read_text().split("\n")
    (command,) = load_grammar(path).commands
    texts = [n for n in nodes_under([command.body]) if isinstance(n, Text) and n.text.strip()]
    starts = set()
    for text in texts:
        start = text.position.column - 1 + len(text.text) - len(text.text.lstrip())
        assert lines[text.position.line - 1].startswith(text.text.strip(), start)
        starts.add((text.position.line, start))
    assert len(starts) == len(texts) == 8
