"""The lint's result as SARIF 2.1.0."""

import hashlib
import json
import os
import re
from collections import Counter
from importlib.metadata import version
from typing import Any
from urllib.parse import quote

from confusekit.errors import InputError, Position
from confusekit.lint.results import CheckResult, Problem
from confusekit.lint.rules import RULES
from confusekit.report.github import BAD_INPUT, repository_path
from confusekit.report.lint import notes
from confusekit.report.terminal import printable

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
# GitHub rejects a run with more.
MAX_RESULTS = 25_000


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
    remarks = notes(result)
    if len(result.problems) > MAX_RESULTS:
        remarks.append(f"these are the worst {MAX_RESULTS:,} of {len(result.problems):,} problems")
    seen: Counter[str] = Counter()
    results = [_result(problem, seen) for problem in result.problems[:MAX_RESULTS]]
    notifications = [{"level": "note", "message": _message(remark)} for remark in remarks]
    return _log(rules, results, notifications, succeeded=True)


def render_sarif_error(error: InputError) -> str:
    """A run that failed, so that nobody takes the problems that it lacks for fixed."""
    fault: dict[str, Any] = {"level": "error", "message": _message(error.cause)}
    if error.position:
        fault["locations"] = [_location(error.position)]
    rule = {"id": BAD_INPUT, "shortDescription": {"text": "The input cannot be used"}}
    results = [{"ruleId": BAD_INPUT, **fault}] if error.position else []
    return _log([rule], results, [fault], succeeded=False)


def _log(rules: object, results: object, notifications: object, succeeded: bool) -> str:
    run = {
        "tool": {
            "driver": {"name": "confusekit", "version": version("confusekit"), "rules": rules}
        },
        "invocations": [
            {"executionSuccessful": succeeded, "toolExecutionNotifications": notifications}
        ],
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    log = {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}
    return json.dumps(log, indent=2) + "\n"


def _result(problem: Problem, seen: Counter[str]) -> dict[str, Any]:
    identity = json.dumps([problem.grammar, problem.identities[:1] or problem.message])
    digest = hashlib.sha256(identity.encode()).hexdigest()
    seen[digest] += 1
    result = {
        "ruleId": problem.rule,
        "ruleIndex": list(RULES).index(problem.rule),
        "level": problem.severity,
        "message": _message(problem.message),
        "locations": [_location(problem.position)],
        "partialFingerprints": {
            "identity/v1": digest,
            # GitHub reads no other. A hash of the line would not tell its problems apart.
            "primaryLocationLineHash": f"{digest[:16]}:{seen[digest]}",
        },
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
