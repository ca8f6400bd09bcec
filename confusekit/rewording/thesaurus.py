"""Other ways to say a command, from the tables in `thesauri/`."""

from collections.abc import Collection, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from confusekit.lexicon.words import Words, split_words

_FOLDER = Path(__file__).with_name("thesauri")
_LONGEST = 6
# A grammar is about a topic if it has this many of its cues.
_CUES_NEEDED = 2
_TOO_FEW_WORDS = 25
_WHOLE, _ANYWHERE = "", "="


class Replacement(NamedTuple):
    """The words from `start` up to `end` give way to `words`."""

    start: int
    end: int
    words: Words


class Rewrite(NamedTuple):
    """`matched` are the places of the words that were looked up. Rank 0 is the most natural."""

    replacements: tuple[Replacement, ...]
    matched: frozenset[int]
    rank: int
    # Whether it holds wherever the words stand, as another noun does.
    is_anywhere: bool = False

    def applied(self, words: Words) -> Words:
        for start, end, new in reversed(self.replacements):
            words = (*words[:start], *new, *words[end:])
        return words


class _Wording(NamedTuple):
    before: Words
    # `*`, `+`, or how a wording without them may stand.
    kind: str
    after: Words


class _Sense(NamedTuple):
    # Empty for a general sense.
    cues: frozenset[str]
    proposals: tuple[_Wording, ...]


class _Hit(NamedTuple):
    """A wording whose two parts lie at `before` and `after` in a sentence."""

    wording: _Wording
    before: range
    after: range
    sense: _Sense

    @property
    def places(self) -> frozenset[int]:
        return frozenset((*self.before, *self.after))


@cache
def thesaurus_for(language: str) -> "Thesaurus":
    """An empty one for a language without a table."""
    path = _FOLDER / f"{language.partition('-')[0]}.txt"
    return Thesaurus(path.read_text("utf-8") if path.is_file() else "")


class Thesaurus:
    def __init__(self, table: str) -> None:
        self.lead_ins: list[Words] = []
        self.short_words: list[str] = []
        self.expected: set[str] = set()
        self._not_objects: set[str] = set()
        self._senses: dict[_Wording, list[_Sense]] = {}
        section, cues = "", frozenset[str]()
        for line in table.splitlines():
            if line.startswith("["):
                section, _, rest = line[1:].partition("]")
                cues = frozenset(rest and f"{rest} {section.removesuffix('s')}".split()) - {"and"}
            elif section == "lead-ins":
                self.lead_ins += filter(None, map(split_words, line.split("|")))
            elif section == "not objects":
                self._not_objects.update(line.split())
            elif section == "expected":
                self.expected.update(line.split())
            elif section == "short words":
                self.short_words += line.split()
            elif line and not line.startswith("#"):
                self._add_sense(line, cues)
        # The first one, such as "please", may also follow a command.
        self._courtesy = self.lead_ins[0] if self.lead_ins else ()
        self.lead_ins.sort(key=len, reverse=True)
        self._verbs = {w.before[0] for w in self._senses if w.before and w.after}

    def __bool__(self) -> bool:
        return bool(self._senses)

    def rewrites(
        self,
        words: Words,
        nearby: Collection[str] = (),
        vocabulary: Collection[str] = (),
        is_large: bool = False,
    ) -> list[Rewrite]:
        """The ways to say a sentence in other words, the most natural first.

        The sense of a word is chosen by the sentence, by words `nearby` such as those of the
        intent's name, and by the `vocabulary` of the commands around it. In a grammar that
        `is_large`, a few such words are not all that it is about.
        """
        hits: dict[frozenset[int], list[_Hit]] = {}
        for hit in self._hits(words):
            hits.setdefault(hit.places, []).append(hit)
        found: dict[Words, Rewrite] = {}
        has_topic = is_large or len(vocabulary) > _TOO_FEW_WORDS
        # "go back" is not looked up as "back" too.
        for places in (some for some in hits if not any(some < other for other in hits)):
            own = {words[place] for place in places}
            for hit in _in_sense(hits[places], {*words, *nearby} - own, vocabulary, own, has_topic):
                for rank, wording in enumerate(hit.sense.proposals):
                    rewrite = Rewrite(
                        _replacements(words, hit, wording), places, rank, wording.kind == _ANYWHERE
                    )
                    if rewrite.replacements and _reads_well(words, rewrite):
                        found.setdefault(rewrite.applied(words), rewrite)
        return sorted(found.values(), key=lambda rewrite: rewrite.rank)

    def _add_sense(self, line: str, cues: frozenset[str]) -> None:
        plain = _ANYWHERE if line.startswith("=") else _WHOLE
        sources, _, others = (part.split("|") for part in line.lstrip("=").partition(">"))
        proposed = (text for text in (*sources, *others) if text.strip() and "~" not in text)
        sense = _Sense(cues, tuple(_parse(text, plain) for text in proposed))
        for text in sources:
            self._senses.setdefault(_parse(text.replace("~", ""), plain), []).append(sense)
        # "get rid of +" is known, so that it is not taken for "get +".
        for wording in sense.proposals:
            if wording.kind in ("*", "+") and (wording.before + wording.after)[1:]:
                self._senses.setdefault(wording, []).append(_Sense(cues, ()))

    def _hits(self, words: Words) -> Iterator[_Hit]:
        first, last = self._core(words)
        places = [(_WHOLE, range(first, last), range(last, last))]
        for start in range(len(words)):
            for end in range(start + 1, min(start + _LONGEST, len(words)) + 1):
                places.append((_ANYWHERE, range(start, end), range(end, end)))
        for start in range(first, min(first + _LONGEST, last) + 1):
            for end in range(max(start, last - _LONGEST), last + 1):
                kinds = "*" if start == end else "*+" * self._is_object(words[start], start > first)
                places += [(kind, range(first, start), range(end, last)) for kind in kinds]
        for kind, before, after in places:
            wording = _Wording(_at(words, before), kind, _at(words, after))
            for sense in self._senses.get(wording, ()):
                yield _Hit(wording, before, after, sense)

    def _is_object(self, word: str, follows_verb: bool) -> bool:
        return word not in self._not_objects and (follows_verb or word not in self._verbs)

    def _core(self, words: Words) -> tuple[int, int]:
        """Where the command starts and ends, without "please" and the like."""
        first, last = 0, len(words)
        for _ in range(2):
            for lead in self.lead_ins:
                if words[first : first + len(lead)] == lead and first + len(lead) < last:
                    first += len(lead)
                    break
        courtesy = self._courtesy
        if courtesy and words[last - len(courtesy) :] == courtesy and last - len(courtesy) > first:
            last -= len(courtesy)
        return first, last


def _parse(text: str, plain: str) -> _Wording:
    kind = next((sign for sign in "*+" if sign in text), "")
    before, _, after = text.partition(kind) if kind else (text, "", "")
    return _Wording(split_words(before), kind or plain, split_words(after))


def _at(words: Words, places: range) -> Words:
    return words[places.start : places.stop]


def _in_sense(
    hits: list[_Hit], nearby: set[str], vocabulary: Collection[str], own: set[str], has_topic: bool
) -> list[_Hit]:
    """The hits of the best supported topic, else the general ones.

    A grammar too small to have a topic also gets those of a wording's only one.
    """
    hits = [hit for hit in hits if hit.wording.kind != _ANYWHERE] or hits

    def support(cues: frozenset[str]) -> int:
        return _CUES_NEEDED * len(cues & nearby) + sum(cue in vocabulary for cue in cues - own)

    topics = list(dict.fromkeys(hit.sense.cues for hit in hits))
    best = max(topics, key=support)
    if support(best) < _CUES_NEEDED and frozenset() in topics:
        best = frozenset()
    elif support(best) < _CUES_NEEDED and (has_topic or (topics[1:] and not support(best))):
        return []
    return [hit for hit in hits if hit.sense.cues == best]


def _replacements(words: Words, hit: _Hit, wording: _Wording) -> tuple[Replacement, ...]:
    """Without the words that stay as they are."""
    parts = [(hit.before, wording.before), (hit.after, wording.after)]
    if hit.before.stop == hit.after.start:
        if wording.kind == "+":
            return ()
        parts = [(range(hit.before.start, hit.after.stop), wording.before + wording.after)]
    found = []
    for places, new in parts:
        start, end = places.start, places.stop
        while start < end and new and words[start] == new[0]:
            start, new = start + 1, new[1:]
        while start < end and new and words[end - 1] == new[-1]:
            end, new = end - 1, new[:-1]
        if start < end or new:
            found.append(Replacement(start, end, new))
    return tuple(found)


def _reads_well(words: Words, rewrite: Rewrite) -> bool:
    """No word comes twice ("desk desk lamp"), and an English article still fits."""
    after = rewrite.applied(words)
    for start, _, new in rewrite.replacements:
        if any(after.count(word) > max(words.count(word), 1) for word in new):
            return False
        article = words[start - 1] if start and new else ""
        if article in ("a", "an") and (article == "an") != (new[0][0] in "aeiou"):
            return False
    return True
