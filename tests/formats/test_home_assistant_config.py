"""A whole config folder: registries, includes, sentence triggers and blueprints."""

import json
import shutil
from pathlib import Path

import pytest

from confusekit import InputError, load_grammar, match_sentence
from confusekit.formats.home_assistant.registries import Storage
from confusekit.grammar.tree import Text, nodes_under

MAIN = "config/configuration.yaml"


def trigger(command, **more):
    return json.dumps({"trigger": "conversation", "command": command, **more})


def automation(alias, command):
    return f"alias: {alias}\ntriggers: [{trigger(command)}]\n"


def taken(grammar, sentence):
    matches = match_sentence(grammar, sentence)
    top = max((match.command.context.priority for match in matches), default=0)
    return sorted({str(m.interpretation) for m in matches if m.command.context.priority == top})


def entity(entity_id, **fields):
    return {"entity_id": entity_id, "aliases": [], "options": {}, **fields}


@pytest.fixture
def store(write):
    return lambda name, **data: write(
        f"config/.storage/{name}", json.dumps({"data": data}, indent=1)
    )


@pytest.fixture
def home(store):
    store("core.config", language="en-GB")
    store("core.floor_registry", floors=[{"floor_id": "up", "name": "Upstairs", "aliases": []}])
    areas = [
        {"id": "den", "name": "Den", "aliases": ["snug"], "floor_id": "up"},
        {"id": "shed", "name": "Shed", "aliases": [], "floor_id": None},
    ]
    store("core.area_registry", areas=areas)
    store("core.device_registry", devices=[{"id": "d", "name": "Hub", "area_id": "den"}])
    return store(
        "core.entity_registry",
        entities=[
            entity("light.a", name="Tall Lamp", device_id="d"),
            entity("light.b", original_name="Ball Lamp (old)", area_id="shed", aliases=["orb"]),
            entity("light.c", name="Spot", device_id="d"),
        ],
    )


def test_a_folder_is_the_whole_set_up(home):
    grammar = load_grammar("config")
    assert grammar.language == "en-gb"
    assert taken(grammar, "turn on the tall lamp in the snug") == ["HassTurnOn(name=Tall Lamp)"]
    assert taken(grammar, "turn on the tall lamp in the upstairs") == ["HassTurnOn(name=Tall Lamp)"]
    assert taken(grammar, "turn on the tall lamp in the shed") == []
    assert taken(grammar, "turn off the orb") == ["HassTurnOff(name=Ball Lamp (old))"]
    assert "Voice assistants" in grammar.managed_files[str(home)]
    nodes = nodes_under(command.body for command in grammar.commands)
    (place,) = {n.position for n in nodes if isinstance(n, Text) and n.text == "orb"}
    assert place.file == str(home)
    assert "light.b" in home.read_text().split("\n")[place.line - 1]


def test_a_home_without_floors_has_no_sentences_about_them(store):
    store("core.entity_registry", entities=[entity("light.a", name="Spot")])
    grammar = load_grammar("config")
    assert taken(grammar, "turn on the spot") == ["HassTurnOn(name=Spot)"]
    assert taken(grammar, "light up the moon") == []


NEWER, NEWEST = {"aliases_v2": [None]}, {"aliases_v2": [None], "compat_name": None}


@pytest.mark.parametrize(
    ("fields", "names"),
    [
        ({"has_entity_name": True, "original_name": "Left"}, ["Desk Left"]),
        ({"has_entity_name": True, "original_name": None}, ["Desk"]),
        ({"has_entity_name": True, "original_name": "Left", "name": "Mine"}, ["Mine"]),
        ({"original_name": "Left", "aliases": ["left", "port"]}, ["Left", "port"]),
        ({}, ["big one"]),
        ({"original_name": "desk - Left", **NEWER}, ["Desk Left"]),
        ({"original_name": "Left", "aliases": ["port"], "aliases_v2": ["port"]}, ["port"]),
        ({"original_name": "Left", "aliases_v2": []}, []),
        ({"has_entity_name": True, "name": "Mine", **NEWEST}, ["Desk Mine"]),
        ({"has_entity_name": True, "name": "Mine", "area_id": "den", **NEWEST}, ["Mine"]),
    ],
)
def test_an_entity_is_named_by_the_rules_of_its_registry(store, fields, names):
    store("core.device_registry", devices=[{"id": "d", "name": "X1", "name_by_user": "Desk"}])
    store("core.entity_registry", entities=[entity("light.big_one", device_id="d", **fields)])
    spoken = nodes_under(value.spoken for value in Storage(Path("config")).lists({})["name"])
    assert [node.text for node in spoken if isinstance(node, Text)] == names


@pytest.mark.parametrize(
    ("exposes_new", "names"), [(True, "lamp heat chosen by_hand"), (False, "chosen by_hand")]
)
def test_only_exposed_entities_have_names(store, exposes_new, names):
    yes, no = ({"conversation": {"should_expose": flag}} for flag in (True, False))
    entities = [
        entity("light.lamp"),
        entity("sensor.heat", original_device_class="temperature"),
        entity("sensor.watts", original_device_class="power"),
        entity("lock.chosen", options=yes),
        entity("lock.other"),
        entity("light.refused", options=no),
        entity("light.hidden", hidden_by="user"),
        entity("switch.setting", entity_category="config"),
        entity("light.disabled", disabled_by="user", options=yes),
    ]
    store("core.entity_registry", entities=entities, deleted_entities=[entity("light.gone")])
    store(
        "homeassistant.exposed_entities",
        assistants={"conversation": {"expose_new": exposes_new}},
        exposed_entities={"light.by_hand": {"assistants": yes}, "light.no": {"assistants": no}},
    )
    values = Storage(Path("config")).lists({})["name"]
    assert [value.value.replace(" ", "_") for value in values] == names.split()


def test_one_name_twice_in_an_area_has_two_meanings(store, home):
    lamps = [entity(f"light.{n}", name="Lamp", area_id=a) for n, a in enumerate(("den", "shed"))]
    fans = [entity(f"fan.{n}", name="Breeze", area_id="den") for n in "ab"]
    store("core.entity_registry", entities=lamps + fans)
    grammar = load_grammar("config")
    assert taken(grammar, "turn on the lamp in the shed") == ["HassTurnOn(name=Lamp (Shed))"]
    assert len(taken(grammar, "set the lamp to red")) == 1
    assert taken(grammar, "turn on breeze") == [f"HassTurnOn(name=Breeze (fan.{n}))" for n in "ab"]


def test_the_language_is_that_of_the_preferred_assistant(home, store, write):
    pipelines = [{"id": "a", "language": "en"}, {"id": "b", "conversation_language": "nl"}]
    store("assist_pipeline.pipelines", items=pipelines, preferred_item="b")
    for code, words in (("nl", "voer de kat"), ("en", "feed the cat")):
        text = f"intents: {{Feed: {{data: [{{sentences: [{words}]}}]}}}}"
        write(f"config/custom_sentences/{code}/pets.yaml", text)
    grammar = load_grammar("config")
    assert (grammar.language, taken(grammar, "voer de kat")) == ("nl", ["Feed"])
    assert any("picks the custom_sentences in en" in note for note in grammar.notes)
    assert taken(load_grammar("config", language="en"), "feed the cat") == ["Feed"]


def test_sentences_are_found_through_every_kind_of_include(write):
    write(
        MAIN,
        "homeassistant:\n  packages: !include_dir_named packages\n"
        "sensor: !include absent.yaml\nsensor: []\n"
        "automation: !include automations.yaml\n"
        "automation lists: !include_dir_merge_list lists\n"
        "automation single: !include_dir_list single\n"
        "conversation:\n  intents: !include_dir_merge_named intents\n",
    )
    write("config/automations.yaml", "- id: '7'\n  trigger: !include parts/t.yaml")
    write("config/parts/t.yaml", "platform: conversation\ncommand: !include words.yaml")
    write("config/parts/words.yaml", "[one, uno]")
    write("config/lists/deep/a.yaml", f"- {{alias: Two, triggers: [{trigger('two')}]}}")
    write("config/single/a.yaml", automation("Three", "three"))
    write("config/packages/p.yaml", "automation: !include ../parts/p.yaml")
    write("config/parts/p.yaml", automation("Four", ["four"]))
    write("config/intents/a.yaml", "Five: [five]")
    grammar = load_grammar(MAIN)
    found = [taken(grammar, word) for word in ("uno", "two", "three", "four", "five")]
    assert found == [["7"], ["Two"], ["Three"], ["Four"], ["Five"]]


def test_what_a_trigger_means(write):
    triggers = [
        trigger(["desk up", "raise [the] desk"], id="up"),
        trigger("desk to {60..120:height}"),
        trigger("tell {name} hello"),
        trigger("desk down", enabled=False),
    ]
    waiting = f"actions: [{{wait_for_trigger: [{trigger('yes')}]}}]"
    text = f"- alias: Desk\n  triggers: [{', '.join(triggers)}]\n  {waiting}\n"
    grammar = load_grammar(write("a.yaml", f"{text}- alias: Desk\n  triggers: []\n  {waiting}"))
    assert taken(grammar, "desk up") == taken(grammar, "raise desk") == ["Desk(trigger=up)"]
    assert taken(grammar, "desk to seventy") == ["Desk(height=70)"]
    assert taken(grammar, "tell any body hello") == ["Desk(name=any body)"]
    assert taken(grammar, "desk down") == []
    first, second = (match.command.context for match in match_sentence(grammar, "yes"))
    assert not first.meets(second)


def test_words_that_an_automation_looks_for_are_meant(write):
    text = automation("Pond", "(turn|switch) the pump (on|off) now")
    grammar = load_grammar(
        write("a.yaml", text + "actions: [{if: \"{{ 'on' in trigger.sentence }}\"}]")
    )
    assert taken(grammar, "turn the pump on now") == taken(grammar, "switch the pump on now")
    assert taken(grammar, "turn the pump on now") == ["Pond(says=on)"]
    assert taken(grammar, "turn the pump off now") == ["Pond"]


def test_a_blueprint_takes_its_sentences_from_its_users(home, write):
    inputs = "{words: {input: {say: {default: [make tea]}}}}"
    body = "triggers: [{trigger: conversation, command: !input say}]"
    write("config/blueprints/automation/me/b.yaml", f"blueprint: {{input: {inputs}}}\n{body}")
    write(
        "config/blueprints/automation/idle.yaml",
        f"blueprint: {{name: Idle}}\ntrigger: {trigger('nap')}",
    )
    uses = [("Coffee", "{say: make coffee}"), ("Tea", "{}")]
    text = "".join(
        f"- {{alias: {a}, use_blueprint: {{path: me/b.yaml, input: {i}}}}}\n" for a, i in uses
    )
    write(MAIN, f"automation:\n{text}")
    grammar = load_grammar("config")
    found = [taken(grammar, words) for words in ("make coffee", "make tea", "nap")]
    assert found == [["Coffee"], ["Tea"], ["Idle"]]
    assert match_sentence(grammar, "make coffee")[0].command.position[:2] == (MAIN, 2)


def test_a_trigger_wins_and_its_backup_adds_nothing(home, write):
    write(MAIN, "automation: !include now.yaml")
    for name in ("now", "backup"):
        write(f"config/{name}.yaml", automation(name, ["what time is it", "feed the cat"]))
    write("config/drafts/a.yaml", "conversation:\n  intents:\n    Draft: [some day]")
    grammar = load_grammar("config")
    assert taken(grammar, "some day") == ["Draft"]
    assert any(
        note.endswith("does not load them yet: config/drafts/a.yaml") for note in grammar.notes
    )
    assert taken(grammar, "what time is it") == ["now"]
    assert len(match_sentence(grammar, "feed the cat")) == 1


def test_the_lint_fails_on_the_owners_clashes(home, write, run):
    write(MAIN, "conversation:\n  intents:\n    Bat: [I saw a bat]")
    write("config/automations.yaml", automation("Mat", "I saw a pat"))
    result = run("check", "config")
    assert result.exit_code == 1
    assert all(word in result.stdout.lower() for word in ("bat", "pat", "tall", "ball"))


def test_secrets_are_never_opened(home, write, monkeypatch):
    write(
        MAIN,
        "http: !include keys.yaml\nconversation: {intents: {A: ['<the> end']}}\n"
        "automation: !include_dir_list more\n",
    )
    names = ["secrets.yaml", "more/secrets.yaml", "old_secrets.yaml", ".storage/auth"]
    names += [".storage/core.config_entries", "custom_sentences/en/secrets.yaml"]
    private = {write(f"config/{name}", automation("A", "leak")).resolve() for name in names}
    Path("config/more/link.yaml").symlink_to("../.storage/auth")
    opened, real_open = set(), Path.open
    monkeypatch.setattr(
        Path, "open", lambda p, *a, **k: opened.add(p.resolve()) or real_open(p, *a, **k)
    )
    for source in ("config", ".", MAIN):
        assert taken(load_grammar(source), "the end") == ["A"]
    for name in ("secrets.yaml", ".storage/auth"):
        write(MAIN, f"automation: !include {name}")
        with pytest.raises(InputError, match="never opened"):
            load_grammar("config")
    assert home.resolve() in opened
    assert opened.isdisjoint(private)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        (MAIN, "\nautomation: !include no.yaml", r"configuration\.yaml:2: .*no\.yaml is missing"),
        ("config/custom_sentences/en/a.yaml", "\nintent: {A: {}}", ":2: .* mean 'intents'"),
        (MAIN, "automation: !include ../../x.yaml", "outside the project"),
        (MAIN, "automation:\n- trigger: [{platform: conversation}]", ":2: 'command' is missing"),
        (MAIN, f"automation:\n- trigger: {trigger('go (on')}", ":2: unbalanced"),
        ("config/.storage/core.area_registry", '{\n"data": ', "area_registry:2: not valid JSON"),
        (
            "config/.storage/core.entity_registry",
            '{"data": {"entities": [3]}}',
            "entity_registry:1",
        ),
    ],
)
def test_faults_name_their_file_and_line(home, write, name, text, message):
    write(name, text)
    with pytest.raises(InputError, match=message):
        load_grammar("config")


def test_files_that_include_one_another_are_read_once(write):
    write(MAIN, "automation: !include a.yaml")
    write("config/a.yaml", f"- !include a.yaml\n- trigger: {trigger('go')}")
    assert len(load_grammar(MAIN).commands) == 1


def test_a_zipped_folder_reads_the_same(home, write):
    write(MAIN, "default_config:")
    write(
        "config/custom_sentences/en/a.yaml", "intents: {A: {data: [{sentences: ['pet {name}']}]}}"
    )
    grammar = load_grammar(shutil.make_archive("backup", "zip", ".", "config"))
    assert taken(grammar, "pet orb") == ["A(name=Ball Lamp (old))"]


def test_a_bar_in_a_name_is_not_spoken(store):
    store("core.entity_registry", entities=[entity("light.a", name="Hall | Lamp|Left")])
    (value,) = Storage(Path("config")).lists({})["name"]
    assert value.spoken.text == "Hall Lamp Left"
