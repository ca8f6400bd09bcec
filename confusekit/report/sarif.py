"""The lint's result as SARIF 2.1.0."""

import hashlib
import json
import os
import re
from typing import Any
from urllib.parse import quote

from confusekit.errors import Position
from confusekit.lint.results import CheckResult, Problem
from confusekit.lint.rules import RULES
from confusekit.report.github import repository_path
from confusekit.report.lint import notes
from confusekit.report.terminal import printable

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)


def render_sarif(result: CheckResult) -> str:
    rules = [
        {
            "id": name,
            "shortDescription": {"text": rule.summary},
            "fullDescription": {"text": f"{rule.summary}."},
            "help": {"text": rule.advice},
            "defaultConfiguration": {"level": rule.severity},
        }
        for name, rule in RULES.items()
    ]
    remarks = [{"level": "note", "message": _message(note)} for note in notes(result)]
    run = {
        "tool": {"driver": {"name": "confusekit", "version": result.version, "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": remarks}],
        "columnKind": "unicodeCodePoints",
        "results": list(map(_result, result.problems)),
    }
    log = {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}
    return json.dumps(log, indent=2) + "\n"


def _result(problem: Problem) -> dict[str, Any]:
    identity = json.dumps([problem.grammar, problem.identities[:1] or problem.message])
    result = {
        "ruleId": problem.rule,
        "ruleIndex": list(RULES).index(problem.rule),
        "level": problem.severity,
        "message": _message(problem.message),
        "locations": [_location(problem.position)],
        "partialFingerprints": {"identity/v1": hashlib.sha256(identity.encode()).hexdigest()},
    }
    if problem.related:
        other = {"id": 1, "message": _message("The other side"), **_location(problem.related)}
        result["relatedLocations"] = [other]
    return result


def _location(position: Position) -> dict[str, Any]:
    path = repository_path(position.file)
    uri = path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))
    region = {"startLine": max(position.line, 1), "startColumn": position.column}
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}


def _message(text: str) -> dict[str, str]:
    """Even in plain text, braces are placeholders and square brackets are links."""
    text = re.sub(r"[][\\]", r"\\\g<0>", printable(text))
    return {"text": re.sub(r"[{}]", r"\g<0>\g<0>", text)}
