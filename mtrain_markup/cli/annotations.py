"""Problems for a code host to show at their lines: as a SARIF 2.1 log, or as the commands of GitHub's workflows."""

import json
import os
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote

from mtrain_markup.markup.checking.kinds import KINDS, WARNINGS
from mtrain_markup.markup.result import Problem
from mtrain_markup.version import __version__
from mtrain_markup.workflows.check import CheckedSegment

_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def annotation(checked: CheckedSegment, problem: Problem) -> str:
    file, message = _path(checked.file).translate(_IN_PROPERTY), _message(checked, problem).translate(_IN_MESSAGE)
    return f"::{problem.severity} file={file},line={checked.line},title={problem.kind}::{message}"


def sarif(segments: Iterable[CheckedSegment]) -> str:
    results = [_result(checked, problem) for checked in segments for problem in checked.result.problems]
    rules = [
        {
            "id": kind,
            "shortDescription": {"text": meaning},
            "defaultConfiguration": {"level": "warning" if kind in WARNINGS else "error"},
        }
        for kind, meaning in KINDS.items()
    ]
    run = {"tool": {"driver": {"name": "mtrain-markup", "version": __version__, "rules": rules}}, "results": results}
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=1)


def _result(checked: CheckedSegment, problem: Problem) -> dict[str, object]:
    path = _path(checked.file)
    uri = Path(path).as_uri() if Path(path).is_absolute() else quote(os.fsencode(path))
    place = {"artifactLocation": {"uri": uri}, "region": {"startLine": checked.line}}
    return {
        "ruleId": problem.kind,
        "level": problem.severity,
        "message": {"text": _message(checked, problem)},
        "locations": [{"physicalLocation": place}],
    }


def _path(file: str) -> str:
    """A host finds a file by its path from the repository's root, where a build runs."""
    path = Path(file).parent.resolve() / Path(file).name
    return (path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path).as_posix()


def _message(checked: CheckedSegment, problem: Problem) -> str:
    result, unit = checked.result, f"{checked.unit}: " if checked.unit else ""
    texts = f"\nsource: {result.source}\ntarget: {result.text}" if result.source or result.text else ""
    return unit + problem.message + texts
