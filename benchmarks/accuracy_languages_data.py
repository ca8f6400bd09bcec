"""Recognisers' errors on human speech in other languages than English."""

import csv
from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from accuracy_data import LINT_RANGE, lint_bounds

from confusekit.distances.options import make_scorer
from confusekit.evaluation import fitting
from confusekit.evaluation.fitting import Bound, fit_weights
from confusekit.evaluation.log_confusions import ConfusionMatrix, tabulate, usable
from confusekit.lexicon.pronouncer import Pronouncer
from confusekit.lexicon.words import split_words
from confusekit.measures.calibration_file import FittedMeasure, default_fused
from confusekit.measures.fused import PHONE_TERMS

# Those whose licences (CC BY, CC0, MIT) allow fitted costs to be shipped. The noisy speech is
# CC BY-NC, and the other corpora state no licence, so they are only scored.
FITTED = ("de-read", "es-read", "fr-read", "fr-broadcast")


class Corpus(NamedTuple):
    name: str
    language: str
    # Over the words that occur in its errors.
    table: ConfusionMatrix


def load_corpus(folder: Path) -> Corpus:
    """Several recognisers heard the same clips, so a pair counts once; homophones do not count."""
    language = folder.name.partition("-")[0]
    plain = make_scorer(measure="plain", language=language)
    pairs = set()
    for path in sorted(set(folder.glob("*.tsv")) - {folder / "utterances.tsv"}):
        for row in csv.DictReader(path.read_text("utf-8").splitlines(), delimiter="\t"):
            said, heard = (" ".join(split_words(row[side])) for side in ("said", "heard"))
            if said and heard and said != heard:
                pairs.add((said, heard))
    words = sorted({word for pair in pairs for word in pair})
    known = set(usable(words, plain.pronouncer, len(words))[0])
    errors = Counter(pair for pair in pairs if known.issuperset(pair) and plain.distance(*pair))
    entries = sorted({word for pair in errors for word in pair})
    return Corpus(folder.name, language, tabulate(errors, entries))


def load_corpora(data: Path) -> list[Corpus]:
    folders = sorted((data / "confusions" / "human").iterdir())
    return [load_corpus(folder) for folder in folders if not folder.name.startswith("en-")]


class _EachInItsLanguage:
    """Pronounces words such as "de:licht", so that one fit takes in several languages."""

    pronouncer = staticmethod(cache(Pronouncer))

    def entries(self, words):
        tagged = (word.split(":", 1) for word in words)
        return [self.pronouncer(language).entries([word])[0] for language, word in tagged]


def fit(corpora: list[Corpus], left_out: str | None = None) -> FittedMeasure:
    """English weights, moved by the corpora. No weight is of one phone, so all carry over."""
    tables = [
        table._replace(
            entries=[" ".join(f"{language}:{w}" for w in e.split()) for e in table.entries]
        )
        for name, language, table in corpora
        if name in FITTED and language != left_out
    ]
    english = default_fused("en")
    prior = {term: row for term, row in english.weights.items() if term not in PHONE_TERMS}
    bounds = [
        *lint_bounds(Pronouncer("en")),
        # The reason why Germans say "zwo".
        Bound(Pronouncer("de"), ("zwei", "drei"), most=LINT_RANGE[0]),
        # The closest pair of Italy's spelling alphabet.
        Bound(Pronouncer("it"), ("empoli", "imola"), least=LINT_RANGE[1]),
    ]
    bounds = [bound for bound in bounds if bound.pronouncer.language[:2] not in ("en", left_out)]
    with patch.dict(fitting._SPREADS, dict.fromkeys(PHONE_TERMS, 0)):
        return replace(english, weights=fit_weights(tables, _EachInItsLanguage(), prior, bounds))
