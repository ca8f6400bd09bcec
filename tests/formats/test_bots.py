import json
import shutil
from pathlib import Path

import pytest

from confusekit import load_grammar, match_sentence
from confusekit.errors import InputError
from confusekit.files.nodes import read_nodes
from confusekit.formats.passages import Passages

SAMPLES = Path(__file__).parent / "samples"


@pytest.fixture
def sample(write):
    return lambda name: Path(shutil.copytree(SAMPLES / name, name))


def meanings(grammar, sentence):
    return sorted({str(match.interpretation) for match in match_sentence(grammar, sentence)})


def compete(grammar, *sentences):
    a, b = (match_sentence(grammar, sentence)[0].command.context for sentence in sentences)
    return a.meets(b)


def add_es_intent(write, name, text, **fields):
    write(f"dialogflow-es/intents/{name}.json", json.dumps({"name": name, **fields}))
    parts = [{"text": text}] if isinstance(text, str) else text
    write(f"dialogflow-es/intents/{name}_usersays_en.json", json.dumps([{"data": parts}]))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", r'{"a": "it\u0027s \"an\" \ud83d\ude00 end"}'),
        ("a.yml", "a: 'it''s the end'"),
        ("a.yml", "a: to the\n   very   end"),
        ("a.yml", "a: |\n  - first\n\n  - the end\n"),
        ("a.yml", "a: >-\n  first\n  end\n"),
    ],
)
def test_a_passage_knows_where_each_character_stands(write, name, content):
    passage = Passages().of(read_nodes(write(name, content)).require("a"))
    _, line, column = passage.part(passage.text.index("end")).position
    assert content.split("\n")[line - 1][column - 1 :].startswith("end")


@pytest.mark.parametrize("name", ["", "IntentSchema.json", "SampleUtterances.txt"])
def test_an_older_alexa_model_is_read_whole_from_any_of_its_files(sample, name):
    grammar = load_grammar(sample("alexa-schema") / name)
    assert meanings(grammar, "some toffee please") == ["Order(drink=toffee)"]
    assert meanings(grammar, "stop") == ["AMAZON.StopIntent"]
    assert meanings(grammar, "bring me tea") == meanings(grammar, "browse shop") == []
    assert not any("not read" in note for note in grammar.notes)


def test_an_alexa_schema_needs_its_utterances(write):
    with pytest.raises(InputError, match=r"put SampleUtterances\.txt beside it"):
        load_grammar(write("IntentSchema.json", '{"intents": [{"intent": "Go"}]}'))


def test_a_list_named_utterances_stays_a_phrase_list(write):
    assert meanings(load_grammar(write("utterances.txt", "go home\ngo on\n")), "go on") == ["go on"]


def test_es_examples_stand_for_every_value_and_count_as_usage(sample):
    grammar = load_grammar(sample("dialogflow-es"))
    assert meanings(grammar, "I'd like fifty cups of java") == ["order(count=50, drink=COFFEE)"]
    assert grammar.examples == ("yes", "I'd like two cups of tea")
    assert any("training examples" in note for note in grammar.notes)
    assert load_grammar("dialogflow-es", language="de").examples == ("einen Tee",)


def test_es_contexts_compete_only_if_one_intent_sets_them_together(sample, write):
    agent = sample("dialogflow-es")
    add_es_intent(write, "tip", "yeah", contexts=["paid"])
    grammar = load_grammar(agent)
    assert not compete(grammar, "yes", "yeah")
    assert compete(grammar, "yes", "I'd like two cups of tea")
    assert not compete(grammar, "yes", "java")
    both = [{"affectedContexts": [{"name": name, "lifespan": 1} for name in ("paid", "ordered")]}]
    add_es_intent(write, "pay", "pay now", responses=both)
    assert compete(load_grammar(agent), "yes", "yeah")


def test_es_prefers_the_intent_with_a_context(sample, write, run):
    agent = sample("dialogflow-es")
    add_es_intent(write, "small talk", "yes")
    assert '"yes"' not in run("check", agent).stdout
    add_es_intent(write, "rival", "yes", contexts=["ordered"])
    assert '"yes"' in run("check", agent).stdout


def test_es_leaves_out_what_never_matches_and_says_so(sample, write):
    agent = sample("dialogflow-es")
    add_es_intent(write, "fallback", "weather", fallbackIntent=True)
    add_es_intent(write, "retired", "old", priority=-1)
    grammar = load_grammar(agent)
    assert meanings(grammar, "weather") == meanings(grammar, "old") == []
    assert [note.rpartition(": ")[2] for note in grammar.notes if "left out" in note] == [
        "fallback",
        "retired",
    ]


def test_composite_entities_are_expanded_even_if_they_contain_themselves(sample, write):
    agent = sample("dialogflow-es")
    rows = [{"value": "@drink:first and @drink:second"}, {"value": "double @pair:pair"}]
    write(agent / "entities/pair.json", json.dumps({"name": "pair", "entries": rows}))
    add_es_intent(write, "two", [{"text": "tea and tea", "meta": "@pair", "alias": "pair"}])
    assert meanings(load_grammar(agent), "java and tea") == ["two(first=COFFEE, second=tea)"]


def test_phrases_without_their_intent_are_refused(sample):
    agent = sample("dialogflow-es")
    with pytest.raises(InputError, match="give the folder or zip"):
        load_grammar(agent / "intents/confirm_usersays_en.json")
    (agent / "intents/confirm.json").unlink()
    with pytest.raises(InputError, match=r"confirm\.json, which this file belongs to, is missing"):
        load_grammar(agent)


def test_cx_pages_are_states(sample):
    grammar = load_grammar(sample("dialogflow-cx"))
    assert meanings(grammar, "a tall coffee") == ["order(cup=large)"]
    assert meanings(grammar, "tall") == ["Main/Size(cup=large)"]
    assert compete(grammar, "a tall coffee", "yes")
    assert compete(grammar, "tall", "cancel")
    assert not compete(grammar, "yes", "cancel")
    assert not compete(grammar, "yes", "tall")
    assert not meanings(load_grammar("dialogflow-cx", context="page=Main/Sure"), "cancel")


def test_two_agents_do_not_compete(sample):
    shutil.copytree(sample("dialogflow-cx"), "second")
    first, second = match_sentence(load_grammar("."), "yes")
    assert not first.command.context.meets(second.command.context)


def test_a_lex_prompt_hears_values_and_built_in_intents(sample, run):
    grammar = load_grammar(sample("lex"))
    assert grammar.language == "en-gb"
    for sentence in ("bring me java", "just java", "java"):
        assert meanings(grammar, sentence) == ["Order(drink=coffee)"]
    assert meanings(grammar, "help") == ["Assist"]
    assert not compete(grammar, "java", "bring me java")
    result = run("check", "lex")
    assert result.exit_code == 1
    assert '"kelp"' in result.stdout


def test_lex_v1_as_an_export_and_as_single_files(write):
    slots = [{"name": "day", "slotType": "AMAZON.DayOfWeek"}, {"name": "room", "slotType": "Room"}]
    intent = {"name": "Book", "sampleUtterances": ["book {room} on {day}"], "slots": slots}
    kind = {"name": "Room", "enumerationValues": [{"value": "suite", "synonyms": ["the best"]}]}
    export = {"resource": {"name": "Inn", "intents": [intent], "slotTypes": [kind]}}
    write("parts/intent.json", json.dumps(intent))
    write("parts/type.json", json.dumps(kind))
    for source in (write("Inn_Export.json", json.dumps(export)), "parts"):
        found = meanings(load_grammar(source), "book the best on monday")
        assert found == ["Book(day=Monday, room=suite)"]


def test_rasa_values_come_from_annotations_synonyms_and_lookups(sample):
    grammar = load_grammar(sample("rasa"))
    assert meanings(grammar, "pay ann from credit card") == ["pay(account=credit, person=ann)"]
    assert meanings(grammar, "use my savings now") == ["pay(account.source=savings)"]
    assert grammar.examples == ("pay Jon from savings", "use my plastic now", "goodbye")
    assert len(grammar.notes) == 1
    last = match_sentence(grammar, "use my savings now")[0].pieces[-1]
    line = Path(last.position.file).read_text().split("\n")[last.position.line - 1]
    assert line[last.position.column - 1 :] == " now"


def test_rasa_takes_its_language_from_the_project(sample, write):
    data = sample("rasa") / "data/nlu.yml"
    write("rasa/config.yml", "language: de\npipeline: []\n")
    assert load_grammar(data).language == "de"


def test_rasa_flows_are_refused_alone_and_named_beside_examples(write):
    write("bot/config.yml", "recipe: default.v1\nlanguage: en\n")
    write("bot/domain.yml", "version: '3.1'\nresponses:\n  utter_hi:\n    - text: Hi\n")
    flows = (
        "flows:\n  pay:\n    steps: []\n  greet:\n    nlu_trigger: [intent: hi]\n    steps: []\n"
    )
    for path in write("bot/data/flows.yml", flows), "bot":
        with pytest.raises(InputError, match=r"flows.yml:2: .*CALM .* no NLU examples"):
            load_grammar(path)
    write("bot/data/nlu.yml", "nlu:\n- intent: hi\n  examples: |\n    - hello\n")
    assert "flows without example sentences are left out: pay" in load_grammar("bot").notes


def test_a_lookup_table_that_no_example_uses_is_still_checked(write, run):
    text = "nlu:\n- intent: a\n  examples: |\n    - hello\n- lookup: b\n  examples: |\n"
    result = run("check", write("nlu.yml", text + "    - Jon\n    - John\n"))
    assert result.exit_code == 1
    assert "john" in result.stdout.lower()


def test_rasa_1_markdown_and_json(write):
    write("towns.txt", "Boston\n")
    markdown = "## intent:fly\n- to [NYC](town:New York) <!-- short -->\n## lookup:town\ntowns.txt"
    entity = {"start": 3, "end": 6, "entity": "town", "value": "New York"}
    data = {
        "common_examples": [{"text": "to NYC", "intent": "fly", "entities": [entity]}],
        "lookup_tables": [{"name": "town", "elements": ["Boston"]}],
    }
    for path in write("nlu.md", markdown), write("nlu.json", json.dumps({"rasa_nlu_data": data})):
        grammar = load_grammar(path)
        assert meanings(grammar, "to nyc") == ["fly(town=new york)"]
        assert meanings(grammar, "to boston") == ["fly(town=boston)"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("- [a]{entity: b}", "not valid JSON"),
        ('- [a]{"value": "b"}', "names no entity"),
    ],
)
def test_a_faulty_rasa_example_names_its_line(write, line, cause):
    with pytest.raises(InputError, match=f"yml:5: .*{cause}"):
        load_grammar(write("nlu.yml", f"nlu:\n- intent: a\n  examples: |\n    - hi\n    {line}\n"))


def test_rhino_expressions(sample):
    grammar = load_grammar(sample("rhino"))
    for sentence in ("could you get me nine toffee", "bring me nine toffee"):
        assert meanings(grammar, sentence) == ["order(count=9, drink=toffee)"]
    assert meanings(grammar, "me nine toffee") == meanings(grammar, "get me ten toffee") == []
    assert meanings(grammar, "lights to fifty percent") == ["dim(level=50%)"]
    assert not any("training" in note for note in grammar.notes)


def test_rhino_letters_and_ordinals(write):
    text = "context:\n  expressions:\n    go: ['$pv.TwoDigitOrdinal:row $pv.Alphanumeric:seat']"
    grammar = load_grammar(write("seats.yml", text))
    assert meanings(grammar, "twenty first b") == ["go(row=21, seat=B)"]
    assert meanings(grammar, "third four") == ["go(row=3, seat=4)"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("@polite", "@polit", "unknown macro 'polit'; did you mean 'polite'"),
        ("$drink:", "$drnk:", "unknown slot type 'drnk'"),
        ("$drink:drink", "$drink", "a slot is written"),
        ("get]", "get", r"'\[' is not closed"),
        ("get]", "get)", r"'\)' closes nothing"),
    ],
)
def test_a_faulty_rhino_expression_names_its_line(sample, old, new, cause):
    path = sample("rhino") / "cafe.yml"
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(InputError, match=f"yml:4: {cause}"):
        load_grammar(path)


@pytest.mark.parametrize(
    "row", ["{},{}", "{} {}", "{},{},KcT", "{}, {},", '"{}";"{}"', "{}\t{}", "{}\t▁CU\tT\t▁IT"]
)
def test_esp_sr_ids_and_phonemes_are_not_spoken(write, row):
    grammar = load_grammar(write("commands_en.txt", row.format(7, "CUT IT")))
    assert meanings(grammar, "cut it") == ["command 7"]


def test_esp_sr_commands_with_one_id_mean_the_same(write, run):
    assert run("check", write("commands_en.txt", "1,FAN OFF\n1,FAN OF\n")).exit_code == 0
    assert run("check", write("commands_en.txt", "1,FAN OFF\n2,FAN OF\n")).exit_code == 1


def test_esp_sr_pinyin_is_chinese(write):
    for name in ("commands_cn.txt", "my_commands.txt"):
        assert load_grammar(write(name, "1,kai deng\n2,guan deng\n")).language == "cmn"
    with pytest.raises(InputError, match="txt:2: expected an id"):
        load_grammar(write("commands_cn.txt", "1,kai deng\nguan deng\n"))


@pytest.mark.parametrize(
    ("line", "sentence", "meaning", "language"),
    [
        ("▁HE Y ▁RO B IN :1.5 #0.3", "hey robin", "HEY ROBIN", "en-us"),
        ("HEY ROBIN #0.3 @bird", "hey robin", "bird", "en-us"),
        ("n ǐ h ǎo ài sh àng :2 @你好", "nǐ hǎo ài shàng", "你好", "cmn"),
        ("你好 @你好", "你好", "你好", "cmn"),
        ("G OW1 AA1 N @GO_ON", "go_on", "GO_ON", "en-us"),
    ],
)
def test_sherpa_tokens_are_joined(write, line, sentence, meaning, language):
    grammar = load_grammar(write("keywords.txt", line))
    assert (grammar.format, grammar.language) == ("sherpa-onnx", language)
    assert meanings(grammar, sentence) == [meaning]


def test_sherpa_phones_are_what_is_heard(write, run):
    path = write("keywords.txt", "R EH1 D @first\nR EH1 D @second\n")
    assert run("check", path).exit_code == 1


def test_plain_words_stay_a_phrase_list(write):
    for name in ("keywords.txt", "commands.txt"):
        assert load_grammar(write(name, "go on\n1 minute\nb a\n")).format == "phrase list"


def test_ovos_intent_files(sample, write):
    write(sample("ovos") / "locale/en-us/note.intent", "note {text}")
    grammar = load_grammar("ovos")
    assert meanings(grammar, "colour walls red") == ["paint(shade=red)"]
    assert meanings(grammar, "paint the wall blue") == meanings(grammar, "a comment") == []
    assert meanings(grammar, "note buy milk") == ["note(text=buy milk)"]
    alone = load_grammar("ovos/locale/en-us/paint.intent")
    assert meanings(alone, "paint the wall blue") == []


def test_adapt_keywords_are_joined_as_the_code_says(sample):
    grammar = load_grammar(sample("ovos"))
    assert meanings(grammar, "volume raise") == meanings(grammar, "increase volume") == ["louder"]
    assert meanings(grammar, "decrease volume") == ["handle_volume(with=lower)"]
    assert meanings(grammar, "increase") == []


def test_keywords_without_code_are_compared_but_may_share_a_word(write, run):
    write("vocab/en-us/a.voc", "sales\nthe\n")
    write("vocab/en-us/b.voc", "the\n")
    write("vocab/de-de/b.voc", "sails\n")
    assert run("check", ".").exit_code == 0
    write("vocab/en-us/b.voc", "sails\n")
    assert run("check", ".").exit_code == 1


def test_a_locale_that_cannot_be_pronounced_is_not_mixed_in(sample, write):
    write(sample("ovos") / "locale/gl-es/volume.voc", "son\n")
    assert meanings(load_grammar("ovos"), "raise son") == []


def test_adapt_intents_that_require_the_same_words_clash(sample, write, run):
    skill = sample("ovos")
    write(skill / "more.py", 'IntentBuilder("softer").require("lower").require("volume")')
    assert "same-text" not in run("check", skill).stdout
    write(skill / "locale/en-us/lower.voc", "decrease\nraise\n")
    assert "same-text" in run("check", skill).stdout


def test_a_text_has_two_meanings_only_across_intents(write, run):
    text = "nlu:\n- intent: a\n  examples: |\n    - call [mother](who)\n{}    - call mother\n"
    assert run("check", write("nlu.yml", text.format(""))).exit_code == 0
    other = text.format("- intent: b\n  examples: |\n")
    assert run("check", write("nlu.yml", other)).exit_code == 1


def test_a_stray_example_in_another_script_is_left_out_by_name(write):
    lines = "".join(f"    - room {number}\n" for number in range(30))
    text = f"nlu:\n- intent: a\n  examples: |\n{lines}    - 你好\n"
    grammar = load_grammar(write("nlu.yml", text))
    assert len(grammar.commands) == 30
    assert any(note.endswith("left out: '你好'") for note in grammar.notes)


def test_command_lists_are_loaded_one_at_a_time(write, run):
    write("commands_en.txt", "1,sales\n")
    write("commands_list.txt", "2 sails\n")
    write("commands_cn.txt", "1,kai deng\n")
    assert run("check", ".").exit_code == 0
    assert meanings(load_grammar(".", language="zh-CN"), "kai deng") == ["command 1"]


def test_alexa_utterances_in_a_folder_for_each_locale(sample, write):
    skill = sample("alexa-schema")
    write(skill / "de-DE/SampleUtterances.txt", "Order bring mir {drink}\n")
    write(skill / "en-US/SampleUtterances.txt", (skill / "SampleUtterances.txt").read_text())
    (skill / "SampleUtterances.txt").unlink()
    assert meanings(load_grammar(skill, language="de"), "bring mir coffee") == [
        "Order(drink=coffee)"
    ]


def test_a_line_that_rasa_skips_is_named(write):
    grammar = load_grammar(write("nlu.yml", "nlu:\n- intent: a\n  examples: |\n    - hi\n    yo\n"))
    assert meanings(grammar, "yo") == []
    assert any(note.endswith("left out: nlu.yml:5") for note in grammar.notes)


def test_open_slots_alone_are_no_shared_text_in_an_agent(sample, write, run):
    agent = sample("dialogflow-es")
    for kind in ("email", "address", "url"):
        add_es_intent(write, kind, [{"text": "x", "alias": kind, "meta": f"@sys.{kind}"}])
    assert '{sys.email}" means' not in run("check", agent, "--all").stdout
    assert '{sys.url}" means' not in run("check", agent, "--context", "dialog=none").stdout
