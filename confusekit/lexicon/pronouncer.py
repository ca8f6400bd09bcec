"""A word to its pronunciations: the grammar's own, the user's lexicons, CMUdict, then G2P."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property
from itertools import chain, cycle, zip_longest
from pathlib import Path

from confusekit.errors import InputError, Position
from confusekit.lexicon import dictionary, espeak
from confusekit.lexicon.entries import (
    MAX_VARIANTS,
    Entry,
    joined,
    merged,
    share_of,
    source_names,
    with_english_s,
)
from confusekit.lexicon.guessing import LOSES_SOUNDS, as_written, guess, guess_many
from confusekit.lexicon.languages import resolve_language, writes_spaces
from confusekit.lexicon.lexemes import Lexeme
from confusekit.lexicon.lexicons import Lexicon
from confusekit.lexicon.loading import inline_lexicon, load_lexicon
from confusekit.lexicon.scripts.readers import ScriptReader, script_reader
from confusekit.lexicon.words import is_opaque, is_plain, split_words
from confusekit.phonetics.alphabets import OWN
from confusekit.phonetics.inventory import canonical
from confusekit.phonetics.ipa import CONSONANTS, Pronunciation, UnknownPhone
from confusekit.phonetics.package_data import package_version

__all__ = ["END", "OR", "Entry", "Pronouncer", "Unpronounceable"]

MAX_WORD_LENGTH = 200
OR, END = dictionary.OR, ";"
# From this many words on, it pays to read their phones as one text.
_BULK = 8
DICTIONARY, G2P = "CMUdict", "espeak-ng"
# No vowel, a Roman numeral, or an abbreviation that many languages spell out.
_INITIALISM = re.compile(r"[b-df-hj-np-tv-xz]{2,5}|[ivx]{2,4}|usb|led|hdmi|isdn|iptv|url|uv|ip")
_LONGEST_INITIALISM = 5
_SHORT_WORD = re.compile(r"[a-z]{2,3}")


class Unpronounceable(InputError):
    def __init__(self, word: str, reason: str) -> None:
        shown = word if len(word) <= 60 else word[:60] + "…"
        super().__init__(f"{shown!r} cannot be pronounced: {reason}")
        self.word = word


class Pronouncer:
    """Pronounces folded words in one language. It can be shared between threads."""

    def __init__(
        self,
        language: str,
        lexicons: Sequence[Path] = (),
        inline: Sequence[tuple[str, str, Position]] = (),
        phone_names: frozenset[str] = frozenset(),
    ) -> None:
        """`phone_names` are an acoustic model's; see `for_model`."""
        self.language, self._phone_names = resolve_language(language), phone_names
        self._lexicons = [inline_lexicon(inline, self.language)] if inline else []
        self._lexicons += [
            load_lexicon(Path(path), self.language, phone_names) for path in lexicons
        ]
        self._has_dictionary = self.language == dictionary.LANGUAGE
        self._derived: dict[str, Entry] = {}
        # For `phone_stream`, the variants of the words that cannot be read in bulk.
        self._lines: dict[str, str] = {}
        # The sources of the entries so far.
        self.used: set[str] = set()
        # The words so far that lost a reading, or a variant of one of their parts, to a limit.
        self.capped: set[str] = set()

    @cached_property
    def for_model(self) -> "Pronouncer":
        """Keeps the phones of a lexicon that is written in the model's names, each after `OWN`."""
        return _ModelPronouncer(self) if any(x.is_models for x in self._lexicons) else self

    def entries(self, words: Sequence[str]) -> list[Entry]:
        lines, sources = self._in_bulk(words) if len(words) >= _BULK else ((), ())
        entries = [
            Entry(word, _variants(line), source, False) if line else self._entry(word)
            for word, line, source in zip_longest(words, lines, sources)
        ]
        self.used.update({entry.source for entry in entries})
        return entries

    def shown_entries(self, words: Sequence[str]) -> list[Entry]:
        """For people: in the model's own phones, where a lexicon has them."""
        return [
            entry._replace(
                pronunciations=tuple(
                    tuple(phone.removeprefix(OWN) for phone in way) for way in entry.pronunciations
                )
            )
            for entry in self.for_model.entries(words)
        ]

    def phone_stream(self, words: Sequence[str]) -> list[str]:
        """The phones of many words in one list, which spares a few objects for each word.

        `OR` follows each variant but a word's last, and `END` that. An opaque word is one phone.
        """
        lines, sources = self._in_bulk(words)
        self.used.update(sources)
        if "" in lines:
            unread = (word for word, line in zip(words, lines, strict=True) if not line)
            new = [word for word in unread if word not in self._lines and not is_opaque(word)]
            for word, entry in zip(new, self.entries(new), strict=True):
                self._lines[word] = f" {OR} ".join(map(" ".join, entry.pronunciations))
            known = self._lines.get
            lines = [line or known(word, word) for word, line in zip(words, lines, strict=True)]
        names = f" {END} ".join([*lines, ""]).split()
        return list(map(dictionary.PHONES.get, names, names))

    def sources(self) -> tuple[str, ...]:
        """The sources used so far, in the order of look-up, with their versions."""
        used = {name for source in self.used.copy() for name in (source, *source_names([source]))}
        names = [lexicon.name for lexicon in self._lexicons if lexicon.name in used]
        if DICTIONARY in used:
            names.append(f"{DICTIONARY} {package_version('cmudict')}")
        if used and (reader := script_reader(self.language)) and reader.source in used:
            names.append(f"{reader.source} {package_version(reader.source)}")
        if G2P in used:
            names.append(f"{G2P} {espeak.version()}")
        return tuple(dict.fromkeys(names))

    def vocabulary(self) -> list[str]:
        """Every word of the user's lexicons and of the dictionary, sorted."""
        listed = chain.from_iterable(lexicon.words for lexicon in self._lexicons)
        return sorted({*listed, *(dictionary.words() if self._has_dictionary else ())})

    def _in_bulk(self, words: Sequence[str]) -> tuple[list[str], list[str]]:
        """Each word's variants as text, and their source; both empty where it needs `_entry`."""
        lines = dictionary.transcriptions(words) if self._has_dictionary else [""] * len(words)
        sources = [line and DICTIONARY for line in lines]
        for lexicon in reversed(self._lexicons):
            found = lexicon.transcriptions(words)
            unread = set(lexicon.mentioned([w for w, t in zip(words, found, strict=True) if not t]))
            for number, text in enumerate(found):
                if text:
                    lines[number], sources[number] = text, lexicon.name
                elif unread and words[number] in unread:
                    lines[number] = sources[number] = ""
        if "" in lines and not script_reader(self.language):
            pairs = zip(words, lines, strict=True)
            new = [word for word, line in pairs if not line and word not in self._derived]
            guesses = guess_many(list(filter(self._is_ordinary, new)), self.language)
            self._derived |= {w: Entry(w, found, G2P, True) for w, found in guesses.items()}
        return lines, sources

    def _is_ordinary(self, word: str) -> bool:
        """Whether the word will surely be guessed as it is written."""
        is_long = _LONGEST_INITIALISM < len(word) <= MAX_WORD_LENGTH
        has_one_spelling = word.isascii() or not self._has_dictionary
        is_whole = is_long and word.isalpha() and len(self._listed_pieces(word)) == 1
        return is_whole and has_one_spelling and not self._is_listed(word)

    def _entry(self, word: str, aliases: bool = True) -> Entry:
        for lexicon in self._lexicons:
            if lexemes := [x for x in lexicon.lexemes(word) if aliases or x.alphabet]:
                return merged(word, [self._said(lexeme, lexicon) for lexeme in lexemes])
        if not self._lexicons:
            return self._default(word)
        if any(len(x.phrases(word, MAX_VARIANTS)) == MAX_VARIANTS for x in self._lexicons):
            self.capped.add(word)
        # A word of a listed phrase sounds as it does there, or as it does anywhere else.
        shares = [
            self._share(word, lexeme, lexicon)
            for lexicon in self._lexicons
            for lexeme in lexicon.phrases(word, MAX_VARIANTS - 1)
            if aliases
        ]
        return merged(word, [*shares, self._default(word)]) if shares else self._default(word)

    def _said(self, lexeme: Lexeme, lexicon: Lexicon) -> Entry:
        if lexicon.has_own_names:
            return Entry("", self._stand_in(lexeme), lexicon.name, False)
        if lexeme.alphabet:
            return Entry("", lexeme.phones(self.language), lexicon.name, False)
        # As PLS has it, the words of an alias may have phones in a lexicon, but no alias.
        parts = [self._part(word) for word in split_words(lexeme.text, self.language)]
        if not parts:
            raise lexeme.error(f"the alias of {lexeme.spelling!r} has no words")
        return joined([Entry("", ((),), lexicon.name, False), *parts], self.language)

    def _stand_in(self, lexeme: Lexeme) -> tuple[Pronunciation, ...]:
        """A model's own names have no features, so the other measures get the usual sounds."""
        try:
            words = split_words(lexeme.spelling, self.language)
            return joined(list(map(self._default, words)), self.language).pronunciations
        except Unpronounceable:
            letters = dict(zip(sorted(self._phone_names), cycle(CONSONANTS)))
            return (tuple(letters.get(name, CONSONANTS[-1]) for name in lexeme.names()),)

    def _share(self, word: str, lexeme: Lexeme, lexicon: Lexicon) -> Entry:
        words = split_words(lexeme.spelling, self.language)
        usual = [self._default(part).pronunciations[0] for part in words]
        return share_of(self._said(lexeme, lexicon), usual, words.index(word), self.language)

    def _default(self, word: str) -> Entry:
        if self._has_dictionary and (found := dictionary.look_up(word)):
            return Entry(word, found, DICTIONARY, False)
        if word not in self._derived:
            if len(word) > MAX_WORD_LENGTH:
                raise Unpronounceable(word, f"it is over the limit of {MAX_WORD_LENGTH} letters")
            try:
                self._derived[word] = Entry(word, *self._derive(word)[1:])
            except Unpronounceable as error:
                raise self._unreadable(word, error.word) from None
        return self._derived[word]

    def _derive(self, word: str) -> Entry:
        if self._has_dictionary:
            for spelling in (word + ".", _without_accents(word)):
                if found := dictionary.look_up(spelling):
                    return Entry(word, found, DICTIONARY, False)
        if len(pieces := self._listed_pieces(word)) > 1:
            return self._joined(word, [self._part(piece) for piece in pieces])
        if (reader := script_reader(self.language)) and reader.stretch.search(word):
            return self._read(word, reader)
        bare = word.strip("'")
        if bare and bare != word and (word[0] == word[-1] or self._is_listed(bare)):
            return self._part(bare)
        if is_plain(word):
            return self._plain(word)
        from confusekit.lexicon.spoken import spoken_parts

        parts = spoken_parts(word, self.language)
        if parts == [(word,)] or not parts:
            return self._guessed(word)
        said = [
            merged("", [self._reading(text, word) for text in readings], MAX_VARIANTS)
            for readings in parts
        ]
        if max(map(len, parts)) > MAX_VARIANTS:
            self.capped.add(word)
        entry = self._joined(word, said)
        # A hyphen can change the sounds around it, as in French "est-ce".
        if entry.source == G2P and word != "-" and is_plain(word.replace("-", "")):
            return merged(word, [self._guessed(word), entry], MAX_VARIANTS)
        return entry

    def _read(self, word: str, reader: ScriptReader) -> Entry:
        parts = []
        for index, text in enumerate(re.split(f"({reader.stretch.pattern})", word)):
            if index % 2:
                ways = dict.fromkeys(canonical(ipa, self.language) for ipa in reader.read(text))
                if len(ways) >= MAX_VARIANTS:
                    self.capped.add(word)
                if not ways or not all(ways):
                    raise self._unreadable(word, text)
                parts.append(Entry(text, tuple(ways), reader.source, True))
            elif text.strip("-_./·'"):
                parts.append(self._part(text))
        return self._joined(word, parts)

    def _joined(self, word: str, parts: Sequence[Entry]) -> Entry:
        if len(parts) > 1 and sum(len(p.pronunciations) - 1 for p in parts) >= MAX_VARIANTS:
            self.capped.add(word)
        return joined(parts, self.language)

    def _plain(self, word: str) -> Entry:
        if self.language.startswith("en") and word.endswith("'s") and self._is_listed(word[:-2]):
            return with_english_s(self._part(word[:-2]))
        # Only a dictionary can tell that a short word with a vowel is no word.
        if _INITIALISM.fullmatch(word) or (self._has_dictionary and _SHORT_WORD.fullmatch(word)):
            spelled = joined([self._letter(letter) for letter in word], self.language)
            if self._has_dictionary and not re.search("[aeiouy]", word):
                return spelled
            return merged(word, [self._guessed(word), spelled], MAX_VARIANTS)
        return self._guessed(word)

    def _listed_pieces(self, word: str) -> list[str]:
        """Text without spaces, cut into the longest listed words and what lies between them."""
        if not self._lexicons or writes_spaces(self.language) or not is_plain(word):
            return [word]
        pieces, start = [""], 0
        while start < len(word):
            ends = (end for end in range(len(word), start, -1) if self._is_listed(word[start:end]))
            if end := next(ends, 0):
                pieces += [word[start:end], ""]
            else:
                pieces[-1] += word[start]
            start = end or start + 1
        return list(filter(None, pieces))

    def _is_listed(self, word: str) -> bool:
        in_dictionary = self._has_dictionary and bool(dictionary.look_up(word))
        return in_dictionary or any(word in lexicon.words for lexicon in self._lexicons)

    def _reading(self, text: str, whole: str) -> Entry:
        # Digits that no rule spells, and signs, come back as they went in.
        parts = [
            self._guessed(word) if word == whole or word[-1].isdecimal() else self._part(word)
            for word in text.split()
        ]
        return joined(parts, self.language)

    def _part(self, word: str) -> Entry:
        return self._entry(word, aliases=False)

    def _letter(self, letter: str) -> Entry:
        if any(letter in lexicon.words for lexicon in self._lexicons):
            return self._part(letter)
        if self._has_dictionary:
            return Entry(letter, dictionary.look_up(letter + ".")[:1], DICTIONARY, False)
        return Entry(letter, (as_written(letter, self.language),), G2P, True)

    def _guessed(self, word: str) -> Entry:
        try:
            if found := guess(word, self.language) or guess(_without_accents(word), self.language):
                return Entry(word, found, G2P, True)
        except UnknownPhone as error:
            raise self._unreadable(word, word) from error
        raise self._unreadable(word, word)

    def _unreadable(self, word: str, part: str) -> Unpronounceable:
        if self.language in ("th", "he") and LOSES_SOUNDS.search(part):
            reason = (
                "Thai and Hebrew need a --lexicon, since guesses from their spelling lose vowels"
            )
            return Unpronounceable(word, f"{reason}; it must have {part!r}")
        return Unpronounceable(
            word,
            f"no rule gives all the sounds of {'it' if part == word else repr(part)} "
            f"in {self.language}; "
            "check --language, or give its phones in a lexicon or under `pronunciations`",
        )


class _ModelPronouncer(Pronouncer):
    """Shares the lexicons of another, and its record of the sources used."""

    def __init__(self, other: Pronouncer) -> None:
        vars(self).update(vars(other), _derived={}, _lines={})

    def entries(self, words: Sequence[str]) -> list[Entry]:
        entries = list(map(self._entry, words))
        self.used.update({entry.source for entry in entries})
        if unmapped := [lexicon.name for lexicon in self._lexicons if lexicon.has_own_names]:
            entries = [self._only_own(entry, unmapped[0]) for entry in entries]
        return entries

    def _only_own(self, entry: Entry, lexicon: str) -> Entry:
        own = [way for way in entry.pronunciations if all(phone[0] == OWN for phone in way)]
        if not own:
            reason = f"the model has phone names of its own, so add the word to {lexicon}"
            raise Unpronounceable(entry.word, reason)
        return entry._replace(pronunciations=tuple(own))

    def _said(self, lexeme: Lexeme, lexicon: Lexicon) -> Entry:
        missing = [name for name in lexeme.names() if name not in self._phone_names]
        if lexicon.has_own_names and missing:
            raise lexeme.error(f"the model has no phone {missing[0]!r}")
        if not lexicon.is_models or missing:
            return super()._said(lexeme, lexicon)
        return Entry("", (tuple(OWN + name for name in lexeme.names()),), lexicon.name, False)


def _variants(line: str) -> tuple[Pronunciation, ...]:
    phone = dictionary.PHONES.get
    return tuple(
        dict.fromkeys([tuple(map(phone, way, way)) for way in map(str.split, line.split(OR))])
    )


def _without_accents(word: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word))
