import random

import pytest

from confusekit.errors import InputError
from confusekit.lexicon.loading import load_lexicon
from confusekit.lexicon.pronouncer import Pronouncer


def pls(lexemes, alphabet="ipa"):
    return (
        '<lexicon version="1.0" xmlns="http://www.w3.org/2005/01/pronunciation-lexicon"\n'
        f'alphabet="{alphabet}" xml:lang="en">\n{lexemes}</lexicon>'
    )


FILES = {
    "cmu.dict": ";;; old\nIKEA  AY0 K IY1 AH0\nIKEA(1)  IH0 K EY1 AH0 # Swedish\n",
    "windows.dic": "\ufeffikea AY K IY AX\r\n\r\nikea(2) IH K EY AX \r\n<s> SIL\r\n",
    "lexicon.txt": "!SIL sil\n<UNK> spn\nikea ay k iy ah\nikea ih k ey ah\n",
    "lexiconp.txt": "ikea 1 ay k iy ah\nikea 0.4\tih k ey ah\n",
    "align_lexicon.txt": "<eps> <eps> SIL\nikea ikea aI_B k_I 'i_I @_E\n"
    "ikea ikea I_B k_I 'e_I I_I @_E",
    "htk": "SENT-END [] sil\nIKEA [IKEA] ay k iy ah sp\nIKEA [ikea] 0.5 ih k ey ah sp\n",
    "julius.dict": "0\t[<s>]\tsil\n2\t[IKEA]\tay k iy ah\n2\t[IKEA]\tih k ey ah\n",
    "mfa.dict": "ikea\t0.99\t0.1\t1.0\t1.0\taj cʰ iː ə\nikea\t0.2\t0.1\t1.0\t1.0\tɪ cʰ ej ə\n",
    "mary.txt": "# MaryTTS\nIkea aI-'ki:-@ functional\nIkea I-'keI-@\nLeftToRules\n",
    "zamia.ipa": "ikea;aɪ-'kiː-ə\nikea_1;ɪ-'keɪ-ə\n",
    "slashes.txt": "ikea\t/aɪˈkiə/, /ɪˈkeɪə/\n",
    "commas.txt": "ikea,aɪˈkiə\nikea,ɪˈkeɪə\n",
    "sheet.csv": 'Word;IPA;Note\n"IKEA";"aɪ k i ə";shop\n;;\nIkea;ɪ k eɪ ə;\n',
    "titled.csv": "Our brands\n,Phones,Word\n,aɪkiə,ikea\n,ɪkeɪə,ikea\n",
    "w3c.pls": pls(
        "<lexeme><grapheme>IKEA</grapheme><phoneme alphabet='x-sampa'>I\"keI@</phoneme>"
        "<phoneme prefer='true'>\n aɪˈkiːə </phoneme></lexeme>"
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_phones(write, said, name):
    path = write(name, FILES[name])
    assert list(load_lexicon(path, "en-us").words) == ["ikea"]
    assert said("ikea", lexicons=[path]) == ["aɪ k i ə", "ɪ k eɪ ə"]


@pytest.mark.parametrize(
    ("language", "line", "phones"),
    [
        ("fr", "chanson ch an ss on", "ʃ ɑ̃ s ɔ̃"),
        ("es", "jarrucho j a rr u ch o", "x a r u tʃ o"),
        ("es", "ocho o tS o", "o tʃ o"),
        ("it", "cielo tSS EE l o", "tʃ ɛ l o"),
        ("ru", "тише tj_B i1_I sh_I e0_E", "tʲ i ʃ e"),
    ],
)
def test_the_phone_sets_of_sphinxs_models(write, said, language, line, phones):
    assert said(line.split()[0], language, [write("a.dic", line)]) == [phones]


def test_an_unknown_phone_set_does_not_pass_as_xsampa(write):
    with pytest.raises(InputError, match=r"a\.dic:1: 'i3' belongs to a phone set"):
        Pronouncer("zh", [write("a.dic", "你好 n i3 h ao3")])


def test_microsofts_phone_set(write, said):
    lexeme = "<lexeme><grapheme>zz</grapheme><phoneme>S1 J O . G ER rho T I</phoneme></lexeme>"
    path = write("a.pls", pls(lexeme, "x-microsoft-ups"))
    assert said("zz", lexicons=[path]) == ["j oʊ ɡ ɚ t i"]


def test_an_alias_uses_phones_of_the_lexicon_but_no_other_alias(write, said):
    lexemes = (
        "<lexeme><grapheme>GNU</grapheme><alias>GNU is fun</alias></lexeme>"
        "<lexeme><grapheme>fun</grapheme><phoneme>fʊn</phoneme></lexeme>"
    )
    assert said("gnu", lexicons=[write("a.pls", pls(lexemes))])[0] == "n u ɪ z f ʊ n"


def test_an_abbreviation_does_not_change_the_word_that_it_folds_to(write, said):
    path = write("a.dict", "IN  IH1 N\nIN.  IH1 N CH\nDR.  D R AY1 V\n")
    assert said("in", lexicons=[path]) == ["ɪ n"]
    assert said("Dr.", lexicons=[path]) == ["d ɹ aɪ v"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.dict", "on AA1 N\noff AO1 FF\n", r"a\.dict:2: 'FF' is not a phone of ARPAbet"),
        ("a.dict", "on AA1 N\n\noff\n", r"a\.dict:3: 'off' has no phones"),
        ("a.dict", "on ɑ n\noff ɔ F\n", r"a\.dict:2: 'F' is not a phone of the IPA"),
        ("a.dict", "My lexicon\non ɑ n\noff ɔ f\n", r"a\.dict:1: 'lexicon' is not a phone"),
        ("a.dict", "hue hyoo\n", r"a\.dict:1: 'hyoo' is not a phone"),
        ("a.dict", "# nothing\n", "has no pronunciations"),
        ("a.dict", "on AA1 N\n" * 201, r"a\.dict:201: 'on' is over the limit of 200"),
        ("a.pls", pls("<lexeme><grapheme>a</grapheme></lexeme>"), r"a\.pls:3: a <lexeme> needs"),
        (
            "a.pls",
            pls("<lexeme><grapheme>a</grapheme><phoneme>a</phoneme></lexeme>", "x-ups"),
            r"a\.pls:3: unknown alphabet 'x-ups'",
        ),
        ("a.dict", "on " + "AA " * 1000, r"a\.dict:1: this entry is over the limit"),
        ("a.xml", "<grammar/>", "expected a PLS <lexicon>"),
    ],
    ids=range(11),
)
def test_faults_have_file_line_and_cause(write, name, content, message):
    with pytest.raises(InputError, match=message):
        Pronouncer("en", [write(name, content)])


def test_a_fault_deep_in_a_large_unspaced_lexicon_is_found(write):
    rng = random.Random(0)
    lines = [f"w{n}x\t{''.join(rng.choices('ɑɛɪptkmn', k=8))}" for n in range(5000)]
    lines[4321] += "€"
    with pytest.raises(InputError, match=":4322: '€'"):
        Pronouncer("en", [write("a.dict", "\n".join(lines))])


def test_an_edited_file_is_read_again(write, said):
    assert said("hue", lexicons=[write("a.dict", "hue HH UW")]) == ["h u"]
    assert said("hue", lexicons=[write("a.dict", "hue HH OW")]) == ["h oʊ"]


def test_damaged_files_are_read_or_refused(write):
    rng, outcomes = random.Random(0), set()
    for _ in range(600):
        name, text = rng.choice(list(FILES.items()))
        signs = list(text)
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(signs))
            signs[at : at + rng.randint(0, 3)] = rng.choice("\t\n ;,[]()/\\'\"#_1.ːˈ\u0303")
        try:
            pronouncer = Pronouncer("de", [write(name, "".join(signs))])
            entries = pronouncer.entries(pronouncer.vocabulary())
        except InputError as error:
            outcomes.add("refused")
            assert error.position.file == name
        else:
            outcomes.add("read")
            assert all(phones for entry in entries for phones in entry.pronunciations)
    assert outcomes == {"read", "refused"}


@pytest.mark.parametrize(
    ("pattern", "language", "word", "phones"),
    [
        ("lexicons/german/*/de.txt", "de", "abbruch", "a p b ʁ ʊ x"),
        ("lexicons/german/*/dict.ipa", "de", "bedürftigen", "b ə d ʏ ɐ f t ɪ ɡ ə n"),
        ("lexicons/german/*/base_dictionary.txt", "de", "befasst", "b ə f a s t"),
        ("lexicons/htk/Vox*/dict", "en", "abolish", "ə b ɑ l ɪ ʃ"),
        ("lexicons/htk/Vox*/sample.dict", "en", "phone", "f oʊ n"),
        ("lexicons/htk/jae*/dict", "en", "bonkers", "b ɑ ŋ k ɚ z"),
        ("lexicons/kaldi/*/lexiconp.txt", "en", "eight", "eɪ t"),
        ("lexicons/kaldi/*/align_lexicon.txt", "en", "closed", "k l oʊ z d"),
        ("lexicons/mfa/*/english_us_mfa.dict", "en", "blairstown", "b l ɛ ɹ s t oʊ n"),
        ("lexicons/mfa/*/english_uk_mfa.dict", "en-gb", "penthouse", "p ɛ n t h aʊ s"),
        ("lexicons/mfa/*/english_us_mfa_reduced.dict", "en", "'ll", "ə l"),
        ("lexicons/mfa/*/test_mixed_format_dictionary.txt", "en", "this", "ð ɪ s"),
        ("lexicons/pls/*/georgia*/*/*/en.pls", "en", "cubeb", "k j u b ɛ b"),
        ("lexicons/pls/*/access*/*/*/en.pls", "en", "bass", "b eɪ s"),
        ("models/sphinx_rm1/dict/RM.dictionary", "en", "editing", "ɛ t ɪ t ɪ ŋ"),
        ("models/sphinx_tidigits_semi/tidigits.dic", "en", "three", "θ ɹ i"),
    ],
)
def test_real_lexicons(data, said, pattern, language, word, phones):
    (path,) = data.glob(pattern)
    assert Pronouncer(language, [path]).entries([word])[0].source == str(path)
    assert phones in said(word, language, [path])


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("lexicons/pls/kor*/lexicon.pls", ":11: 'E' in 'Eridani'"),
        ("lexicons/mfa/*/test_tabbed_dictionary.txt", ":8: 'us'"),
        ("models/htk_mixtures_small/dict", ":4: 'ling'"),
    ],
)
def test_real_lexicons_with_faults(data, pattern, message):
    with pytest.raises(InputError, match=message):
        Pronouncer("en", list(data.glob(pattern)))


@pytest.mark.parametrize("language", ["en-us", "en-gb", "de", "it"])
def test_many_words_at_once_sound_as_each_does_alone(write, language):
    rng = random.Random(0)
    phones = [
        "ˈ",
        "ˈa",
        "a",
        "e",
        "ɪ",
        "i",
        "ʊ",
        "o",
        "ə",
        "ɹ",
        "r",
        "t",
        "ʔ",
        "ʃ",
        "s",
        "n",
        "n",
        "ɾ",
        "ɒ",
        "c",
        "ʉ",
        "ɛ",
        "ˈtə",
        "ɜː",
        "l̩",
        "aˈ",
        "ʁ",
        "p",
        "f",
    ]
    words = ["".join(rng.choices("abcdefg", k=3)) for _ in range(400)]
    lines = [f"{word}\t{' '.join(rng.choices(phones, k=4))} m" for word in words]
    lexicon = write("many.dict", "\n".join(lines))
    words += ["guessable", "in"]
    alone = [Pronouncer(language, [lexicon]).entries([word])[0] for word in words]
    assert Pronouncer(language, [lexicon]).entries(words) == alone


def test_htk_writes_accents_in_octal(said, write):
    lexicon = write("dict", "CAF\\303\\211 k aa f\nTH\\311 t ey sp")
    assert [said(word, lexicons=[lexicon]) for word in ("café", "thé")] == [["k ɑ f"], ["t eɪ"]]
