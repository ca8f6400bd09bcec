import pytest

import confusekit
from confusekit.errors import InputError


@pytest.fixture
def model_of(write):
    """One state a phone, of variance 1: KL is half the squared difference of the means."""

    def write_model(means):
        state = "<BEGINHMM> <NUMSTATES> 3 <STATE> 2 <MEAN> 1 {} <VARIANCE> 1 1"
        end = "<TRANSP> 3 0 1 0 0 .5 .5 0 0 0 <ENDHMM>"
        hmms = (f'~h "{name}" {state.format(mean)} {end}\n' for name, mean in means.items())
        return write("hmmdefs", "".join(hmms))

    return write_model


@pytest.fixture
def french(model_of, write):
    means = {"p": 0, "b": 2, "n": 9, "f": 15, "@": 30, "N": 34, "neuf": 40, "sp": 70}
    lexicon = "PAIN p @ sp\nPONT p N sp\nBON b N sp\nBOND b N sp\nNEUF n neuf f sp\nBŒUF b neuf f"
    return {"model": model_of(means), "lexicon": write("dict", lexicon), "language": "fr"}


def test_allophones_stay_apart(model_of, write):
    model = model_of({"k": 0, "cʰ": 4, "i": 20, "iː": 22, "t": 9})
    options = {"model": model, "lexicon": write("mfa.dict", "key\tcʰ iː\nquay\tk i\n")}
    assert confusekit.distance("key", "quay", **options) == pytest.approx(8 + 2, 1e-4)
    assert confusekit.distance("key", "quay", lexicon=options["lexicon"]) == 0
    assert not confusekit.compare("key", "quay", measure="hmm", **options).homophones
    # A word that the lexicon lacks still goes by way of the IPA.
    assert confusekit.distance("tea", "quay", **options) == pytest.approx(40.5, 1e-4)


def test_a_models_own_lexicon_is_enough(french):
    assert confusekit.distance("pain", "pont", **french) == pytest.approx(8, 1e-4)
    assert confusekit.distance("9", "bœuf", **french) == pytest.approx(24.5, 1e-4)
    words = confusekit.compare("pain", "neuf", **french).words
    assert [word.pronunciations for word in words] == [("p @",), ("n neuf f",)]


def test_findings_are_in_the_models_phones(french, write):
    report = confusekit.analyze(write("g.txt", "pont\nbon\nbond\nneuf\n"), **french)
    kinds = {tuple(sorted(finding.spans)): finding.kind for finding in report.findings}
    assert kinds["bon", "bond"] == "homophones"
    assert kinds["bon", "pont"] == "sounds-alike"


def test_own_names_are_never_taken_for_sampa(french):
    with pytest.raises(InputError, match=r"'banc' cannot be pronounced.*add the word to dict"):
        confusekit.distance("banc", "bon", **french)
    with pytest.raises(InputError, match="give its lexicon"):
        confusekit.distance("pain", "bon", model=french["model"], language="fr")
    assert not any(phone.ipa for phone in confusekit.inspect_model(french["model"]).phones)
