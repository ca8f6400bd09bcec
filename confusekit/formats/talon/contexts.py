"""Turns the headers of Talon files into contexts, following `tag():` lines to where they hold."""

import re
from collections.abc import Iterable
from functools import reduce

from confusekit.errors import InputError, Position
from confusekit.formats.language_choice import base_language, spoken_language
from confusekit.formats.talon.captures import IMPLIED_TAGS
from confusekit.formats.talon.files import HeaderLine, TalonFile, full_name
from confusekit.grammar.context import ALWAYS, Condition, Context

NEVER = Context(frozenset())
MAX_CASES = 5_000
# Ruling out every way in which a context can hold may take more cases than it is worth.
_MAX_NEGATED_CASES = 64
_MAX_MATCHED_LENGTH = 100

_SAME_KEY = dict.fromkeys(("app.name", "app.exe", "app.bundle"), "app") | {"win.title": "title"}
_SYSTEMS = ("linux", "mac", "windows")
_MAIN_MODES = ("command", "dictation", "sleep")
_REGEX = re.compile(r"/(.*)/([a-z]*)")


class Contexts:
    """Where files are active. What `settings` (from `--context`) fixes needs no condition."""

    def __init__(
        self, files: list[TalonFile], settings: Iterable[tuple[str, str]], language: str
    ) -> None:
        self._values: dict[str, set[str]] = {"os": set(_SYSTEMS), "mode": set(_MAIN_MODES)}
        self._negated_tags = set()
        for line in (line for file in files for line in file.header):
            if not (_REGEX.fullmatch(line.value) and line.key in ("os", "mode", "tag")):
                self._values.setdefault(_key(line.key), set()).add(_value(line.key, line.value))
            if line.key == "tag" and line.negated:
                self._negated_tags.add(_value("tag", line.value))
        setters = [(tag, file) for file in files for tag in _tags_set_by(file)]
        self._values.setdefault("tag", set()).update(tag for tag, _ in setters)
        named = {v for v in self._values.get("language", ()) if spoken_language(v) == language}
        self._fixed = _fixed_values(settings) | {"language": {_value("language", language), *named}}
        # Beside commands that name this language, those that name none are English.
        self._needs_language = base_language(language) != "en" and any(
            line.key == "language" and not line.negated and _value(line.key, line.value) in named
            for file in files
            if file.declarations and not file.list_name
            for line in file.header
        )
        self.unknown_settings = [
            f"{key}={value}"
            for key, values in self._fixed.items()
            for value in sorted(values - self._values.get(key, set()) - {"none"})
            if key != "language" and (key in ("app", "tag", "os") or key not in self._values)
        ]
        self._meant: dict[tuple[str, str], list[str]] = {}
        self._tags = {tag: NEVER for tag, _ in setters}
        self._tags_are_final = False
        # A tag that some apps switch on stays theirs, though a tag that may hold anywhere does too.
        placed = {tag for tag, file in setters if not self._may_hold_anywhere(file)}
        self._follow_tags(
            (tag, file)
            for tag, file in setters
            if tag not in placed or not self._may_hold_anywhere(file)
        )
        self._tags_are_final = True

    def of_header(self, file: TalonFile) -> Context:
        """Lines of one key are alternatives, `and` ties a line to the last, and all keys hold."""
        context = ALWAYS
        for clauses in _clauses_by_key(file.header).values():
            context = both(context, either(map(self._clause, clauses)), file.position)
        context = both(context, self._site(file.header), file.position)
        return Context(_simplest(context.cases), _specificity(file.header))

    def of_commands(self, file: TalonFile) -> Context:
        keys = {line.key for line in file.header}
        if self._needs_language and "language" not in keys:
            return NEVER
        if "mode" in keys:
            return self.of_header(file)
        return self.of_header(file) & self._holds("mode", "command")

    def _site(self, header: list[HeaderLine]) -> Context:
        """In a browser, a title that stands without a host tells one site from the others."""
        lines = [line for line in header if not line.negated]
        titles = [line for line in lines if _key(line.key) == "title"]
        in_browser = any((line.key, line.value) == ("tag", "browser") for line in lines)
        keys = {line.key for line in lines} | self._fixed.keys()
        if not (titles and in_browser) or any(key.startswith("browser.") for key in keys):
            return ALWAYS
        return _only("browser.host", "(named by its title)")

    def _may_hold_anywhere(self, file: TalonFile) -> bool:
        """Whether it only asks for tags that Python or the user must switch on."""
        lines = [
            line for line in file.header if line.key not in ("os", "mode") and not line.negated
        ]
        known = self._tags.keys() | self._fixed.get("tag", set())
        return bool(lines) and all(
            line.key == "tag" and _value("tag", line.value) not in known for line in lines
        )

    def _follow_tags(self, setters: Iterable[tuple[str, TalonFile]]) -> None:
        """A file that needs one tag may switch on another, so repeat until nothing is new."""
        tags_of: dict[TalonFile, list[str]] = {}
        for tag, file in setters:
            tags_of.setdefault(file, []).append(tag)
        readers: dict[str, list[TalonFile]] = {}
        for file in tags_of:
            for line in file.header:
                for tag in self._values_meant(line) if line.key == "tag" else ():
                    readers.setdefault(tag, []).append(file)
        waiting = list(tags_of)
        while waiting:
            woken: list[TalonFile] = []
            for file in waiting:
                context = self.of_header(file)
                for tag in tags_of[file]:
                    if not context.cases <= self._tags[tag].cases:
                        self._tags[tag] = either((self._tags[tag], context))
                        woken += readers.get(tag, ())
            waiting = list(dict.fromkeys(woken))

    def _clause(self, lines: list[HeaderLine]) -> Context:
        context, required = ALWAYS, set()
        for line in lines:
            key, values = _key(line.key), self._values_meant(line)
            if line.negated:
                part = reduce(Context.__and__, (self._lacks(key, v) for v in values), ALWAYS)
            elif key in required and key != "tag":
                # `mode: command` with `and mode: dictation`: the first value stands for both.
                continue
            else:
                part = either(self._holds(key, value) for value in values)
                required.add(key)
            context = both(context, part, line.position)
        return context

    def _values_meant(self, line: HeaderLine) -> list[str]:
        """The known values that a line matches. A pattern's own text counts as one."""
        if (line.key, line.value) not in self._meant:
            key, own = _key(line.key), _value(line.key, line.value)
            known = self._values.get(key, set()) | self._fixed.get(key, set())
            if pattern := _REGEX.fullmatch(line.value):
                found = _matching(pattern[1], known, line) | ({own} & known)
            elif key in ("app", "language"):
                # thunderbird_inbox is a part of thunderbird, and pt_br one of pt.
                found = {value for value in known if f"{value}_".startswith(f"{own}_")}
            else:
                found = {own}
            self._meant[line.key, line.value] = sorted(found)
        return self._meant[line.key, line.value]

    def _holds(self, key: str, value: str) -> Context:
        if (key, value) == ("mode", "all") or value in self._fixed.get(key, ()):
            return ALWAYS
        if key == "tag" and value in self._tags:
            return self._tags[value] & _only(key, value, value in self._negated_tags)
        return NEVER if key in self._fixed else _only(key, value)

    def _lacks(self, key: str, value: str) -> Context:
        if (key, value) == ("mode", "all") or value in self._fixed.get(key, ()):
            return NEVER
        if key == "tag" and value in self._tags:
            unset = outside(self._tags[value]) if self._tags_are_final else ALWAYS
            return unset & outside(_only(key, value))
        return ALWAYS if key in self._fixed else outside(_only(key, value))


def either(contexts: Iterable[Context]) -> Context:
    return Context(frozenset(case for context in contexts for case in context.cases))


def both(first: Context, second: Context, position: Position) -> Context:
    if len(first.cases) * len(second.cases) <= MAX_CASES * 20:
        context = first & second
        if len(context.cases) <= MAX_CASES:
            return context
    raise InputError(f"the context has over {MAX_CASES:,} cases, which is the limit", position)


def outside(context: Context) -> Context:
    """Where the context does not hold; of a very involved context, somewhat more."""
    result = ALWAYS
    for case in sorted(context.cases, key=lambda case: (len(case), sorted(case))):
        if result.meets(Context(frozenset({case}))):
            narrower = result & either(map(_opposite, case))
            result = narrower if len(narrower.cases) <= _MAX_NEGATED_CASES else result
    return result


def _opposite(condition: Condition) -> Context:
    if condition.key == "os":
        return Context.any_of(Condition("os", name) for name in _SYSTEMS if name != condition.value)
    return Context.any_of([condition._replace(negated=not condition.negated)])


def _only(key: str, value: str, is_needed: bool = True) -> Context:
    """Tags, users' modes and users' scopes can hold together, so each gets a key of its own."""
    if key == "tag" or key.startswith("user.") or (key == "mode" and value not in _MAIN_MODES):
        key, value = f"{key}:{value}", "on"
    return Context.any_of([Condition(key, value)]) if is_needed else ALWAYS


def _simplest(cases: frozenset[frozenset[Condition]]) -> frozenset[frozenset[Condition]]:
    """Without the cases that only add one condition to another case."""
    return frozenset(c for c in cases if not any(c - {condition} in cases for condition in c))


def _tags_set_by(file: TalonFile) -> list[str]:
    tags = [_value("tag", tag) for tag in file.tags]
    return tags + [IMPLIED_TAGS[tag] for tag in tags if tag in IMPLIED_TAGS]


def _key(key: str) -> str:
    return _SAME_KEY.get(key, key)


def _value(key: str, value: str) -> str:
    """One spelling for a value; for a pattern, its text without anchors and escapes."""
    if pattern := _REGEX.fullmatch(value):
        value = pattern[1].strip("^$").replace("\\", "")
    value = full_name(value).lower()
    if key == "language":
        return value.replace("-", "_")
    return value.removesuffix(".exe") if _key(key) == "app" else value


def _fixed_values(settings: Iterable[tuple[str, str]]) -> dict[str, set[str]]:
    fixed: dict[str, set[str]] = {}
    for key, text in settings:
        key = _key(key.lower())
        if key in fixed:
            raise InputError(
                f"the context {key!r} is given twice; write values that hold together as {key}=a,b"
            )
        several = key in ("tag", "mode", "app") or key.startswith("user.")
        fixed[key] = {_value(key, value) for value in (text.split(",") if several else [text])}
    return fixed


def _matching(pattern: str, values: set[str], line: HeaderLine) -> set[str]:
    """A pattern that could backtrack for long is not run: it may match anything."""
    repeats, choices = len(re.findall(r"[*+{]", pattern)), len(re.findall(r"[(?]", pattern))
    if repeats > 2 or choices > 6 or re.search(r"\)[*+{]", pattern):
        return values
    try:
        search = re.compile(pattern, re.IGNORECASE).search
    except (re.error, OverflowError) as error:
        raise InputError(f"not a valid regular expression: {error}", line.position) from None
    suffix = ".exe" if line.key == "app.exe" else ""
    texts = {value: value[:_MAX_MATCHED_LENGTH] for value in values}
    return {value for value, text in texts.items() if search(text) or search(text + suffix)}


def _clauses_by_key(header: list[HeaderLine]) -> dict[str, list[list[HeaderLine]]]:
    clauses: list[list[HeaderLine]] = []
    for line in header:
        if not (line.joined and clauses):
            clauses.append([])
        clauses[-1].append(line)
    by_key: dict[str, list[list[HeaderLine]]] = {}
    for clause in clauses:
        by_key.setdefault(clause[0].key, []).append(clause)
    return by_key


def _specificity(header: list[HeaderLine]) -> int:
    """More requirements win. An app or a language wins over a tag, which it switches on.

    The result is even, which leaves room for one command of a file to override another.
    """
    weights = {"mode": 0, "tag": 4}
    return sum(
        max(sum(weights.get(line.key, 6) for line in clause) for clause in clauses)
        for clauses in _clauses_by_key(header).values()
    )
