import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import confusekit
from confusekit.errors import InputError, Position
from confusekit.lexicon.entries import MAX_VARIANTS
from confusekit.lexicon.pronouncer import Pronouncer, Unpronounceable
from confusekit.lexicon.words import split_words

HERE = Position("grammar.yaml", 7)


def test_order_of_sources(write):
    first, second = (
        write("a.dict", "hue HH UW1\nred R IY1 D"),
        write("b.dict", "red R AE1 D\ngo G UW1"),
    )
    pronouncer = Pronouncer("en", [first, second], [("Hue", "h j uː", HERE)])
    entries = pronouncer.entries(["hue", "red", "go", "stop", "zorbo"])
    assert [(entry.source, entry.guessed) for entry in entries] == [
        ("grammar", False),
        ("a.dict", False),
        ("b.dict", False),
        ("CMUdict", False),
        ("espeak-ng", True),
    ]
    assert [entry.pronunciations for entry in entries[:2]] == [
        (("h", "j", "u"),),
        (("ɹ", "ˈi", "d"),),
    ]
    *files, dictionary, g2p = pronouncer.sources()
    assert files == ["grammar", "a.dict", "b.dict"]
    assert dictionary.startswith("CMUdict 1.") and g2p.startswith("espeak-ng 1.")


def test_the_dictionary_is_only_for_us_english(said):
    assert said("read") == ["ɹ ɛ d", "ɹ i d"]
    assert said("car", "en-GB") == ["k ɑ"]


def test_dictionary_words_load_no_g2p():
    script = (
        "import sys; from confusekit.lexicon.pronouncer import Pronouncer\n"
        "p = Pronouncer('en_US'); p.entries(['on', 'pm2.5', '50%', 'xx']); p.sources()\n"
        "print({'phonemizer', 'espeakng_loader', 'panphon', 'cmudict'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


@pytest.mark.parametrize(
    ("language", "written", "spoken"),
    [
        ("en", "1.5", "one point five"),
        ("en", "2nd", "second"),
        ("en", "21st-floor", "twenty first floor"),
        ("en", "PM2.5", "pm two point five"),
        ("en", "snake_case", "snake case"),
        ("en", "TV", "tee vee"),
        ("en", "1:30", "one thirty"),
        ("en", "7:05", "seven oh five"),
        ("en", "007", "oh oh seven"),
        ("en", "911", "nine one one"),
        ("en", "1984", "nineteen eighty four"),
        ("en", "80s", "eighties"),
        ("en", "1,000", "one thousand"),
        ("en", "-5", "minus five"),
        ("en", "5-10", "five ten"),
        ("en", "50%", "fifty percent"),
        ("en", "５０％", "fifty percent"),
        ("en", "$5", "five dollars"),
        ("en", "'quoted'", "quoted"),
        ("en", "amazon.com", "amazon dot com"),
        ("en", "café", "cafe"),
        ("en", "a", "ay"),
        ("en", "vi", "vee eye"),
        ("en", "xx", "ex ex"),
        ("nl", "19,99", "negentien komma negenennegentig"),
        ("de", "1.000", "eintausend"),
        ("de", "1,5", "eins komma fünf"),
        ("de", "1:30", "ein uhr dreißig"),
        ("de", "vi", "v i"),
        ("de", "USB", "u s b"),
        ("fr", "1er", "premier"),
        ("sv", "20°", "tjugo grader"),
    ],
)
def test_spoken_as_a_person_would(said, language, written, spoken):
    assert " ".join(said(word, language)[0] for word in spoken.split()) in said(written, language)


def test_a_compound_of_dictionary_words_is_no_guess():
    entries = Pronouncer("en").entries(["snake_case", "42", "zorbo_case"])
    assert [entry.guessed for entry in entries] == [False, False, True]


def test_a_lexicon_overrides_whole_words_and_parts(said):
    inline = [("vi", "v i", HERE), ("pm2.5", "d ʌ s t", HERE), ("sonos", "S OW1 N AH0 S", HERE)]
    assert said("vi", inline=inline) == ["v i"]
    assert said("PM2.5", inline=inline) == ["d ə s t"]
    assert said("sonos-one", inline=inline) == ["s oʊ n ə s w ə n"]
    assert said("sonos's", inline=inline) == ["s oʊ n ə s ɪ z"]


def test_a_phrase_gives_each_word_its_share(said):
    inline = [("Notre Dame", "n ɑ t ɹ ə d ɑ m", HERE)]
    assert said("dame", inline=inline) == ["d ɑ m", "d eɪ m"]
    assert said("notre", inline=inline)[0] == "n ɑ t ɹ ə"


def test_spellings_of_one_word():
    assert split_words("It’s") == split_words("it's")
    assert split_words("Ku\u0308che") == split_words("küche") == ("küche",)


def test_kanji_are_read_and_a_lexicon_applies_inside_unspaced_text(said):
    assert said("電気をつけて", "ja") == said("でんきをつけて", "ja")
    with pytest.raises(Unpronounceable, match="lexicon"):
        said("電気\u9fa6です", "ja")
    assert said("電気をつけて", "ja", inline=[("電気", "d e ŋ k i", HERE)])[0].startswith(
        "d e ŋ k i "
    )


def test_a_bad_inline_phone_has_file_and_line():
    with pytest.raises(InputError, match=r"grammar\.yaml:7: 'U' is not a phone of the IPA"):
        Pronouncer("en", inline=[("hue", "h j U", HERE)])


@pytest.mark.parametrize("word", ["привет", "καλημέρα", "مرحبا", "שלום"])
def test_a_word_of_another_script_is_not_spelled_out_in_english(said, word):
    with pytest.raises(Unpronounceable, match="check --language"):
        said(word)


def test_an_english_name_in_japanese_is_not_spelled_out(said):
    assert said("youtubeを", "ja")[0].startswith("j uː t j uː b ")


def test_a_huge_word_is_refused(said):
    with pytest.raises(Unpronounceable, match="limit of 200"):
        said("ab" * 5000)


def test_vocabulary(write):
    lexicon = write("a.dict", "zorbo Z AO1 R B OW0")
    assert Pronouncer("en-gb", [lexicon]).vocabulary() == ["zorbo"]
    words = Pronouncer("en", [lexicon]).vocabulary()
    assert {"zorbo", "read"} <= set(words) and "read(2)" not in words


def test_threads_and_order_change_nothing():
    words = ["bike", "football", "licht", "in", "the", "zorbo", "21", "a"]
    jobs = [(language, word) for language in ("de", "fr", "en-gb") for word in words]

    def entry(job):
        return Pronouncer(job[0]).entries([job[1]])

    expected = {job: entry(job) for job in jobs}
    random.Random(0).shuffle(jobs)
    with ThreadPoolExecutor(4) as pool:
        assert dict(zip(jobs, pool.map(entry, jobs), strict=True)) == expected


@pytest.mark.parametrize("language", ["en", "de", "eu", "zh"])
def test_any_word_is_pronounced_or_refused(language):
    rng, pronouncer = random.Random(0), Pronouncer(language)
    signs = [*"abeinstxv0012359''..,,::--_/%$&°+²ßéж電😀\u0301\u200d\ufe0f٣º<", "st", "'s", "000"]
    words = split_words(" ".join("".join(rng.choices(signs, k=5)) for _ in range(200)))
    pronounced = 0
    for word in words:
        try:
            (entry,) = pronouncer.entries([word])
        except Unpronounceable as error:
            assert error.word == word
            continue
        pronounced += 1
        assert entry.word == word and all(entry.pronunciations)
        assert 0 < len(entry.pronunciations) <= MAX_VARIANTS
    assert pronounced > len(words) / 2


@pytest.mark.parametrize("language", ["en-us", "de"])
def test_angle_brackets_around_a_word_are_not_spoken(language):
    bracketed, bare = Pronouncer(language).entries(["<stop>", "stop"])
    assert bracketed.pronunciations == bare.pronunciations


def test_the_phone_stream_holds_each_variant_of_each_word():
    pronouncer, words = Pronouncer("en-us"), ["the", "zigbee2mqtt", "cat"]
    lines = [" | ".join(map(" ".join, e.pronunciations)) for e in pronouncer.entries(words)]
    assert " ".join(pronouncer.phone_stream([*words, "{*}"])) == " ; ".join([*lines, "{*} ;"])


def test_long_consonants_have_one_form(said):
    assert said("fatto", "it") == ["f a tː o"]
    assert said("palla", "it") == ["p a lː a"]


def test_only_a_word_that_loses_a_way_to_say_it_is_capped():
    pronouncer = Pronouncer("en")
    pronouncer.entries(["101", "1984", "$5.50", "pm2.5", "the", "with-the-hundred"])
    assert pronouncer.capped == {"with-the-hundred"}


def test_pronunciations_as_rows():
    result = confusekit.pronounce("read zorbo")
    assert [(row["word"], row["guessed"]) for row in result.to_rows()] == [
        ("read", False),
        ("read", False),
        ("zorbo", True),
    ]
    assert repr(result) == "<Pronunciations: 2 words in en-us, 1 guessed>"
