"""Turns the headers of Talon files into contexts, following tags and apps to where they hold."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import reduce

from confusekit.errors import InputError
from confusekit.formats.conditions import NEVER, SYSTEMS, both, either, outside, simplest
from confusekit.formats.language_choice import base_language, spoken_language
from confusekit.formats.python.patterns import MAX_MATCHED_LENGTH, is_quick
from confusekit.formats.talon.files import HeaderLine, TalonFile, full_name
from confusekit.grammar.context import ALWAYS, Condition, Context

_SAME_KEY = dict.fromkeys(("app.name", "app.exe", "app.bundle"), "app") | {"win.title": "title"}
_MAIN_MODES = ("command", "dictation", "sleep")
_REGEX = re.compile(r"/(.*)/([a-z]*)")

# A tag that is on or an app that is in front: ("tag", "browser").
_Fact = tuple[str, str]


class Contexts:
    """Where files are active. What `settings` (from `--context`) fixes needs no condition.

    `own_modes` are the user's modes that replace command mode; the others hold beside it.
    """

    def __init__(
        self,
        files: list[TalonFile],
        settings: Iterable[tuple[str, str]],
        language: str,
        own_modes: Iterable[str],
    ) -> None:
        self._main_modes = {*_MAIN_MODES, *map(str.lower, own_modes)}
        self._values: dict[str, set[str]] = {"os": set(SYSTEMS), "mode": set(_MAIN_MODES)}
        self._negated_tags = set()
        for line in (line for file in files for line in file.header):
            if not (_REGEX.fullmatch(line.value) and line.key in ("os", "mode", "tag")):
                self._values.setdefault(_key(line.key), set()).add(_value(line.key, line.value))
            if line.key == "tag" and line.negated:
                self._negated_tags.add(_value("tag", line.value))
        setters = [(fact, file) for file in files for fact in _facts_set_by(file)]
        for (key, value), _ in setters:
            self._values.setdefault(key, set()).add(value)
        self._app_of = _apps_by_program(setters)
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
        self._where = {fact: NEVER for fact, _ in setters}
        if "app" in self._fixed:
            self._fixed["app"] |= self._apps_around(self._fixed["app"], setters)
        self._are_final = False
        self._of_header: dict[tuple[tuple[object, ...], ...], Context] = {}
        # A tag that some apps switch on stays theirs, though a tag that may hold anywhere does too.
        placed = {fact for fact, file in setters if not self._may_hold_anywhere(file)}
        self._follow(
            (fact, file)
            for fact, file in setters
            if fact not in placed or not self._may_hold_anywhere(file)
        )
        self._are_final = True

    def of_header(self, file: TalonFile) -> Context:
        """Lines of one key are alternatives, `and` ties a line to the last, and all keys hold."""
        text = tuple(line[:-1] for line in file.header)
        if text in self._of_header:
            return self._of_header[text]
        context = ALWAYS
        for clauses in _clauses_by_key(file.header).values():
            context = both(context, either(map(self._clause, clauses)), file.position)
        context = both(context, self._site(file.header), file.position)
        context = Context(simplest(context.cases), _specificity(file.header))
        if self._are_final:
            self._of_header[text] = context
        return context

    def of_commands(self, file: TalonFile) -> Context:
        keys = {line.key for line in file.header}
        if self._needs_language and "language" not in keys:
            return NEVER
        if "mode" in keys:
            return self.of_header(file)
        return self.of_header(file) & self._holds("mode", "command")

    def _apps_around(self, apps: set[str], setters: list[tuple[_Fact, TalonFile]]) -> set[str]:
        """The apps that these are other names for, or can only be a part of."""
        around = {self._app_of.get(app, app) for app in apps}
        for app in apps:
            files = (file for fact, file in setters if fact == ("app", app))
            headers = [[line for line in file.header if not line.negated] for file in files]
            needs = [
                {_value("app", line.value) for line in header if line.key == "app"}
                for header in headers
            ]
            if needs and len(shared := set.intersection(*needs)) == 1:
                around |= shared
        return around

    def _site(self, header: list[HeaderLine]) -> Context:
        """In a browser, a title that stands without a host tells one site from the others."""
        lines = [line for line in header if not line.negated]
        titles = [line for line in lines if _key(line.key) == "title"]
        in_browser = any((line.key, line.value) == ("tag", "browser") for line in lines)
        keys = {line.key for line in lines} | self._fixed.keys()
        if not (titles and in_browser) or any(key.startswith("browser.") for key in keys):
            return ALWAYS
        return self._only("browser.host", "(named by its title)")

    def _may_hold_anywhere(self, file: TalonFile) -> bool:
        """Whether it only asks for tags that Python or the user must switch on."""
        lines = [
            line for line in file.header if line.key not in ("os", "mode") and not line.negated
        ]
        return bool(lines) and all(
            line.key == "tag"
            and ("tag", tag := _value("tag", line.value)) not in self._where
            and tag not in self._fixed.get("tag", ())
            for line in lines
        )

    def _follow(self, setters: Iterable[tuple[_Fact, TalonFile]]) -> None:
        """A file that needs one tag or app may set another, so repeat until nothing is new."""
        facts_of: dict[TalonFile, list[_Fact]] = {}
        for fact, file in setters:
            facts_of.setdefault(file, []).append(fact)
        readers: dict[_Fact, list[TalonFile]] = {}
        for file in facts_of:
            for line in file.header:
                for value in self._values_meant(line) if line.key in ("tag", "app") else ():
                    readers.setdefault((line.key, value), []).append(file)
        waiting = sorted(facts_of, key=lambda file: not file.apps)
        while waiting:
            woken: list[TalonFile] = []
            for file in waiting:
                context = self.of_header(file)
                for fact in facts_of[file]:
                    if not context.cases <= self._where[fact].cases:
                        self._where[fact] = either((self._where[fact], context))
                        woken += readers.get(fact, ())
            waiting = list(dict.fromkeys(woken))

    def _clause(self, lines: list[HeaderLine]) -> Context:
        context, required = ALWAYS, set()
        for line in lines:
            key, values = _key(line.key), self._values_meant(line)
            if line.negated:
                part = reduce(Context.__and__, (self._lacks(line.key, v) for v in values), ALWAYS)
            else:
                part = either(self._holds(line.key, value) for value in values)
                if key in required and key != "tag" and not context.meets(part):
                    # `mode: command` with `and mode: dictation`: the first value stands for both.
                    continue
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
            elif key == "language" or (line.key == "app" and (key, own) not in self._where):
                # Unless Python says what it is, mail_inbox is a part of mail; pt_br is one of pt.
                found = {value for value in known if f"{value}_".startswith(f"{own}_")}
            else:
                found = {own}
            self._meant[line.key, line.value] = sorted(found)
        return self._meant[line.key, line.value]

    def _holds(self, typed_key: str, value: str) -> Context:
        key = _key(typed_key)
        if (key, value) == ("mode", "all") or value in self._fixed.get(key, ()):
            return ALWAYS
        if (where := self._where.get((typed_key, value))) is not None:
            is_switch = key == "tag" and value in self._negated_tags
            return where & self._only(key, value) if is_switch else where
        if key == "app" and self._app_of.get(value, value) != value:
            return self._holds("app.name", self._app_of[value])
        return NEVER if key in self._fixed else self._only(key, value)

    def _lacks(self, typed_key: str, value: str) -> Context:
        if (typed_key, value) not in self._where or value in self._fixed.get(typed_key, ()):
            return outside(self._holds(typed_key, value))
        unset = outside(self._where[typed_key, value]) if self._are_final else ALWAYS
        return unset & outside(self._only("tag", value)) if typed_key == "tag" else unset

    def _only(self, key: str, value: str) -> Context:
        """Tags, added modes and users' scopes can hold together, so each gets a key of its own."""
        is_added_mode = key == "mode" and value not in self._main_modes
        if key == "tag" or key.startswith("user.") or is_added_mode:
            key, value = f"{key} {value}", "on"
        return Context.any_of([Condition(key, value)])


def _apps_by_program(setters: list[tuple[_Fact, TalonFile]]) -> dict[str, str]:
    """For each name, executable and bundle, the app that it stands for.

    That is the app which asks for nothing else; of several, the one with the fewest programs.
    """
    claims: dict[str, dict[str, bool]] = {}
    for (kind, app), file in setters:
        keys = {_key(line.key) for line in file.header}
        for line in file.header if kind == "app" else ():
            if line.key.startswith("app.") and not line.negated:
                by_app = claims.setdefault(_value(line.key, line.value), {})
                by_app[app] = by_app.get(app, True) and not keys <= {"app", "os"}
    sizes = Counter(app for by_app in claims.values() for app in by_app)
    owners = {
        program: min(by_app, key=lambda app: (by_app[app], app != program, sizes[app], app))
        for program, by_app in claims.items()
        if not (by_app.keys() - {program} and all(by_app.values()))
    }
    # An app's own name stays its own, so one look-up is final.
    return owners | {app: app for app in owners.values()}


def _facts_set_by(file: TalonFile) -> list[_Fact]:
    named = (("tag", file.tags), ("app", file.apps))
    return [(key, _value(key, value)) for key, values in named for value in values]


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
    if not is_quick(pattern):
        return values
    try:
        search = re.compile(pattern, re.IGNORECASE).search
    except (re.error, OverflowError) as error:
        raise InputError(f"not a valid regular expression: {error}", line.position) from None
    suffix = ".exe" if line.key == "app.exe" else ""
    texts = {value: value[:MAX_MATCHED_LENGTH] for value in values}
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
    """More requirements win. Of as many, an app wins over a tag, which it switches on."""
    weights = {"mode": 100, "tag": 101}
    return sum(
        max(sum(weights.get(line.key, 102) for line in clause) for clause in clauses)
        for clauses in _clauses_by_key(header).values()
    )
