import textwrap

import pytest

import confusekit
from confusekit.lexicon import espeak
from confusekit.lexicon.pronouncer import Pronouncer, Unpronounceable
from confusekit.lexicon.scripts.readers import respelled
from confusekit.lexicon.words import split_words
from confusekit.phonetics.features import feature_vector, is_vowel


@pytest.mark.parametrize(
    ("language", "written", "like"),
    [
        ("zh", "dēng", "灯"),
        ("zh", "deng1", "灯"),
        ("zh", "lv4", "绿"),
        ("zh", "nüè", "虐"),
        ("zh", "xī'ān", "西安"),
        ("zh", "guan1bi4", "关闭"),
        ("zh", "熊", "xiong2"),
        ("zh", "调低", "条低"),
        ("zh-TW", "調亮", "条亮"),
        ("zh", "银行", "银航"),
        ("zh", "30%", "百分之三十"),
        ("ja", "4時", "よじ"),
        ("ja", "九時に", "くじに"),
        ("ja", "7時", "七時"),
        ("ja", "20分", "にじゅっぷん"),
        ("ja", "3分後", "さんぷんご"),
        ("ja", "5分", "ごふん"),
        ("ja", "600円", "ろっぴゃくえん"),
        ("ja", "2人", "ふたり"),
        ("ja", "温度は", "おんどわ"),
        ("ja", "右へ", "みぎえ"),
        ("ja", "ﾃﾚﾋﾞ", "てれび"),
        ("ja", "ケーキ", "けいき"),
        ("ko", "국물", "궁물"),
        ("ko", "같이", "가치"),
        ("ko", "신라", "실라"),
        ("ko", "독립", "동닙"),
        ("ko", "좋다", "조타"),
        ("ko", "싫어", "시러"),
        ("ko", "앉다", "안따"),
        ("ko", "읽고", "일꼬"),
        ("ko", "없어", "업써"),
        ("ko", "축하", "추카"),
        ("ko", "낮", "낫"),
        ("de", "1200", "zwölfhundert"),
        ("de", "1/4", "einviertel"),
    ],
)
def test_the_likeliest_readings_agree(said, language, written, like):
    assert said(like, language)[0] in said(written, language)[: 1 + (language == "de")]


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("ko", "달 딸 탈"),
        ("ko", "사다 싸다"),
        ("ja", "びょういん びよういん"),
        ("ja", "きて きって"),
    ],
)
def test_contrasts_are_kept(language, words):
    distances = confusekit.distance_matrix(words.split(), language=language)
    assert (distances > 0).sum() == len(distances) * (len(distances) - 1)


def test_a_contracted_kana_is_one_mora(said):
    assert said("りょ", "ja") == ["ɾʲ o"]


def test_ha_is_no_particle_in_a_number_and_may_be_none_after_a_word(said):
    assert said("じゅうはち", "ja") == ["dʑ ɯː h a tɕ i"]
    assert said("そうじはじめて", "ja")[0] in said("掃除はじめて", "ja")


def test_pinyin_without_tones_is_mandarin(said):
    assert said("qi", "zh-CN") == ["tɕʰ i"]
    assert said("guandeng", "zh-CN") == ["k w a n t ə ŋ"]
    assert said("hello", "zh-CN")[0].startswith("h ə l")


def test_every_syllable_and_block_has_phones_with_features():
    for language, first, last, step in (("zh", 0x4E00, 0x9FA5, 7), ("ko", 0xAC00, 0xD7A3, 11)):
        pronouncer, phones, read = Pronouncer(language), set(), 0
        for code in range(first, last, step):
            try:
                (entry,) = pronouncer.entries([chr(code)])
            except Unpronounceable:
                continue
            read += 1
            phones.update(entry.pronunciations[0])
            assert sum(map(is_vowel, entry.pronunciations[0])) == 1
        assert read > 0.99 * (last - first) / step
        assert all(1 in feature_vector(phone) for phone in phones)


def test_the_reader_is_named_with_its_version():
    (source,) = confusekit.pronounce("开灯", language="zh").sources
    assert source.startswith("pypinyin 0.")


def test_turkish_capitals():
    assert split_words("KAPI Işık İzmir", "tr-TR") == ("kapı", "ışık", "izmir")
    assert split_words("Işık", "en") == ("işık",)
    assert [e.word for e in confusekit.pronounce("ISI ısı", language="tr").words] == ["ısı"]


@pytest.mark.parametrize(("language", "word"), [("th", "ไฟ"), ("he", "מטבח")])
def test_guesses_that_lose_sounds_are_refused_without_a_lexicon(said, write, language, word):
    with pytest.raises(Unpronounceable, match="lexicon"):
        said(word, language)
    assert said(word, language, [write("own.dict", f"{word}\tf aː j")]) == ["f aː j"]


def test_an_arabic_word_has_a_vowel_in_each_syllable(said):
    assert said("تسجل", "ar") == ["t ə s dʒ ə l"]


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("203", "two oh three"),
        ("1500", "fifteen hundred"),
        ("1/2", "one half"),
        ("¾", "three quarters"),
        ("$7.25", "seven dollars twenty five"),
        ("$0.99", "ninety nine cents"),
        ("LED", "l e d"),
        ("zoom -", "zoom minus"),
        ("press *", "press star"),
        ("hall - left", "hall left"),
    ],
)
def test_other_ways_to_say_it(written, spoken):
    assert confusekit.distance(written, spoken) == 0


@pytest.mark.parametrize(
    ("shared", "first", "second"),
    [("wait for", "thirty", "two"), ("one hour", "thirty", "two"), ("the last", "one", "two")],
)
def test_a_rare_variant_of_a_shared_word_brings_nothing_closer(shared, first, second):
    assert confusekit.distance(f"{shared} {first}", f"{shared} {second}") > 1.65


def test_a_library_named_by_the_machine_is_not_used(monkeypatch, write):
    monkeypatch.setenv("PHONEMIZER_ESPEAK_LIBRARY", str(write("libespeak-ng.so", "")))
    espeak._engine.cache_clear()
    import espeakng_loader

    assert espeak._engine().library_path.samefile(espeakng_loader.get_library_path())


def test_respelled_for_a_voice():
    assert respelled("调高tv的", "cmn") == "tiao2 gao1 tv de5"
    assert respelled("kai", "cmn") == "kai5"
    assert respelled("私は4時に", "ja") == "わたしわよじに"
    assert [respelled("불", "ko"), respelled("licht", "de")] == ["불", "licht"]


@pytest.mark.parametrize("counter", ["時", " 分", "[ ](分|秒)", "<unit>"])
def test_a_range_is_said_with_its_counter(write, counter):
    text = f"""
        language: ja
        rules: {{unit: 分間}}
        slots: {{n: {{range: [4, 10]}}}}
        intents: {{wake: ["{{n}}{counter}に起こして"]}}
    """
    grammar = confusekit.load_grammar(write("g.yaml", textwrap.dedent(text)))
    words = {e.word: "".join(e.pronunciations[0]) for e in confusekit.pronounce(grammar).words}
    expected = {"時": {"jodʑi", "kɯdʑi"}, "<unit>": {"dʑɯpːɯɴkaɴ"}}.get(counter, {"dʑɯpːɯɴ"})
    assert expected <= set(words.values())
    assert "に起こして" in words
