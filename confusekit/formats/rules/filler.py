"""Tells filler ("[please]", "[the | a]") from optional words that matter ("[small | large]")."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from confusekit.grammar.tree import Choice, Expression, Rule, Text, children, nodes_under
from confusekit.lexicon.numbers import spell_number
from confusekit.lexicon.words import split_words

# Articles, courtesy, hesitation and the lead-in of a request.
_FILLER = {
    "en": """a an the some my our your this that it it's its is i i'd i'll i'm me us we we'd you
        please kindly thanks thank can could would will may want wanna need like to let's have get
        give show tell check go ahead just now then well so ok okay hi hello hey uh um uhm er erm
        ah eh hm hmm mm for of about with""",
    "de": """der die das den dem des ein eine einen einem einer mein meine meinen ich mir mich wir
        uns du sie es bitte danke dank vielen kannst können könntest könnten möchte will würde
        hätte brauche gern gerne mal doch jetzt also hallo äh ähm hm zu zum zur für""",
    "es": """el la los las un una unos unas mi mis me yo por favor gracias quiero quisiera necesito
        gustaría puedes puede podría hola pues bueno eh em a al de del""",
    "fr": """le la les l' un une des du de mon ma mes je j'aimerais moi s'il te vous tu plaît plait
        merci veux voudrais peux pouvez peux-tu pouvez-vous bonjour alors euh à au""",
    "it": """il lo la i gli le un uno una mio mia mi io per favore piacere grazie voglio vorrei
        puoi può potresti ciao allora ehm di a""",
    "nl": """de het een mijn ik me mij je u alsjeblieft alstublieft graag bedankt dank wil wilt zou
        kun kunt kan even hallo eh ehm""",
    "pt": """o a os as um uma meu minha me eu por favor obrigado obrigada quero queria gostaria
        pode poderia olá então de do da""",
}
_NEGATION = {
    "en": "no not don't dont never without minus negative",
    "de": "nicht kein keine keinen nie ohne minus",
    "es": "no nunca sin menos",
    "fr": "non pas jamais sans moins",
    "it": "no non mai senza meno",
    "nl": "niet geen nooit zonder min",
    "pt": "não nunca sem menos",
}
# Lead-ins that are commands when they stand alone against a real word: "[show | hide]".
_VERBS = ("check", "get", "go", "show")
_NUMBERS = (*range(2, 20), *range(20, 101, 10), 1000)
_LIST = 3
_COMPARED_WORDS = 20
_ENDINGS = ("s", "'s", "es", "e", "en", "n")


class Wording(NamedTuple):
    """What a part of a rule says besides filler."""

    first_words: tuple[str, ...] = ()
    negates: bool = False
    has_number: bool = False
    offers_choice: bool = False
    has_bare_verb: bool = False

    @property
    def matters(self) -> bool:
        return self.negates or self.has_number or self.offers_choice


class Filler:
    def __init__(self, language: str) -> None:
        self._language = language
        family = language.partition("-")[0]
        self._filler = frozenset(_FILLER.get(family, "").split())
        self._negation = frozenset(_NEGATION.get(family, "").split())
        self._wordings: dict[Expression, Wording] = {}

    def content(self, text: str) -> tuple[str, ...]:
        return tuple(word for word in split_words(text) if word not in self._filler)

    def about(self, node: Expression) -> Wording:
        if node not in self._wordings:
            fresh: list[Expression] = []
            recurs, mattering = self._work_out(node, fresh, set()), -1
            # A part within a rule that recurs was judged without that rule, so it is judged again.
            while recurs and mattering < (count := sum(self._wordings[n].matters for n in fresh)):
                mattering = count
                for part in fresh:
                    self._wordings[part] = self._wording(part)
        return self._wordings[node]

    def _work_out(self, node: Expression, fresh: list[Expression], above: set[Expression]) -> bool:
        """Judge the new parts, the innermost first. True if one leads back to a part above it."""
        if node in self._wordings:
            return node in above
        self._wordings[node], recurs = Wording(), False
        above.add(node)
        for child in children(node):
            recurs |= self._work_out(child, fresh, above)
        above.remove(node)
        self._wordings[node] = self._wording(node)
        fresh.append(node)
        return recurs

    def lists_numbers(self, node: Choice) -> bool:
        """Whether several alternatives are each another number, and so are no synonyms."""
        said = (split_words(item.text) for item in node.items if isinstance(item, Text))
        return len({words[0] for words in said if len(words) == 1} & self._numbers) >= _LIST

    def contrasts(self, node: Expression) -> Iterator[tuple[Text, ...]]:
        """For each choice in the part, its plain alternatives, without filler and plurals."""
        nested: set[Expression] = set()
        for choice in nodes_under([node]):
            if not isinstance(choice, Choice) or choice in nested:
                continue
            parts, said = list(choice.items), {}
            for part in parts:  # Grows, as a choice among choices is one list.
                if isinstance(part, Choice | Rule) and part not in nested:
                    nested.add(part)
                    parts += children(part)
                elif isinstance(part, Text) and (words := self.content(part.text)):
                    said[" ".join(words)] = part
            stems = {text + ending for text in said if len(text) > 2 for ending in _ENDINGS}
            if len(found := [part for text, part in said.items() if text not in stems]) > 1:
                yield tuple(found)

    def _wording(self, node: Expression) -> Wording:
        if isinstance(node, Text):
            words = self.content(node.text)
            has_number = any(word.isdigit() or word in self._numbers for word in words)
            negates = not self._negation.isdisjoint(words)
            return Wording(words, negates, has_number, False, node.text.strip().lower() in _VERBS)
        parts = [self.about(child) for child in children(node)]
        said = [" ".join(part.first_words) for part in parts if part.first_words]
        has_verb = any(part.has_bare_verb and not part.first_words for part in parts)
        contrasts = isinstance(node, Choice) and any(
            has_verb or not _same_stem(said[0], other) for other in said
        )
        return Wording(
            tuple(" ".join(said[:_COMPARED_WORDS]).split()[:_COMPARED_WORDS]),
            any(part.negates for part in parts),
            any(part.has_number for part in parts),
            contrasts or any(part.offers_choice for part in parts),
            has_verb,
        )

    @cached_property
    def _numbers(self) -> frozenset[str]:
        ways = (way for number in _NUMBERS for way in spell_number(number, self._language))
        return frozenset(word for way in ways for word in split_words(way)[-1:])


def _same_stem(one: str, other: str) -> bool:
    """Such as "meter" and "meters"."""
    short, long = sorted((one, other), key=len)
    return short == long or (len(short) > 2 and long.removeprefix(short) in _ENDINGS)
